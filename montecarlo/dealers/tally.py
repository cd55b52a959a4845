"""Running totals of simulated games. They add exactly, so the order of adding does not matter."""

from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction

from solver.questions.payoff import square_root


@dataclass
class Tally:
    games: int = 0
    total: Fraction = Fraction(0)  # of the payoffs
    squares: Fraction = Fraction(0)
    is_chance: bool = True  # whether the mean payoff is a chance to win
    endings: Counter[str] = field(default_factory=Counter)
    totals: Counter[str] = field(default_factory=Counter)

    def add(self, other: "Tally") -> None:
        self.games += other.games
        self.total += other.total
        self.squares += other.squares
        self.is_chance &= other.is_chance
        self.endings.update(other.endings)
        self.totals.update(other.totals)

    @property
    def mean(self) -> float:
        return float(self.total / self.games)

    @property
    def variance(self) -> float:
        """Of one game's payoff."""
        return max(0.0, float(self._variance))

    @property
    def standard_error(self) -> float:
        """Of the mean. It holds for payoffs so small that their variance underflows."""
        return float(square_root(self._variance / self.games))

    @property
    def _variance(self) -> Fraction:
        return Fraction(self.squares - self.total**2 / self.games) / max(1, self.games - 1)
