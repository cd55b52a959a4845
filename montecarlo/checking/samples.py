"""The data that `check` judges: what some games gave, and the settings that they claim to have used."""

import math
from dataclasses import dataclass
from decimal import Decimal
from typing import NamedTuple

from solver.model.game import Game
from solver.model.strategy import Strategy


@dataclass(frozen=True, eq=False)
class Setting:
    """Rows with the same rules and strategy share one of these, so it is solved once."""

    game: Game
    strategy: Strategy


class Sample(NamedTuple):
    """The payoffs of `games` games add up to `total`, give or take the `slack` of a rounded mean."""

    setting: Setting
    games: int
    total: float
    slack: float = 0
    counted: bool = False  # whether the total was given as wins
    where: str = ""  # begins a message about it

    def wins(self) -> tuple[int, int] | None:
        """The least and most wins that give this total. A rate that no count rounds to was truncated."""
        if self.total < 0 or self.total > self.games:
            return None
        for slack in (self.slack, 2 * self.slack):
            reach = slack + self.total * 1e-15
            low, high = math.ceil(self.total - reach), math.floor(self.total + reach)
            if low <= high:
                return max(0, low), min(high, self.games)
        return None

    def fault(self, is_chance: bool) -> str | None:
        """Why no games could have given this, if so."""
        if not is_chance:
            problem = "this game has payoffs, not wins: give their mean as the rate" if self.counted else None
        elif self.wins():
            problem = None
        elif self.counted:
            problem = f"{self.total:,.0f} wins is more than the {self.games:,} games"
        elif 0 <= (rate := self.total / self.games) <= 1:
            problem = f"no number of wins in {self.games:,} games gives a rate of {rate:.10g}"
        else:
            problem = f"a rate must be from 0 to 1, or a percentage with its sign, not {rate:.10g}"
        return problem and self.where + problem


def places(number: Decimal) -> int:
    """How many decimal places were written: 4 for 0.2850, and 3 for 28.5%."""
    return -int(number.as_tuple().exponent)


def rounding(mean: Decimal, decimals: int) -> float:
    """How far a mean written to `decimals` places may be from the truth. A bare whole number is exact."""
    return 0.5 * 10.0**-decimals if decimals > 0 and (decimals > 1 or mean not in (0, 1)) else 0
