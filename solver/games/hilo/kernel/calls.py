"""The kernel as the general engine sees it: the engine plays the opening, and asks here for the rest."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from solver.base.errors import HistoryError
from solver.base.settings import Settings
from solver.games.hilo import strategies
from solver.games.hilo.kernel.lanes import BEST, COUNTING, LARGER_SIDE, RANDOM, THRESHOLD
from solver.games.hilo.kernel.plan import INSTEAD, Plan, Start, opening
from solver.games.hilo.rules import HigherLower, Position
from solver.model.game import title_of
from solver.model.strategy import Strategy

if TYPE_CHECKING:
    from solver.games.hilo.kernel.reach import Reach

MOST_CARDS = 2**30  # a limb needs room to be multiplied by them


def play_of(game: HigherLower, strategy: Strategy) -> int | None:
    """How the kernel plays a strategy after the opening, if it can."""
    if game.replace != "none" or game.cards > MOST_CARDS:
        return None
    if game.jokers or game.same or game.prizes or game.ties == "higher" or game.goal == "streak":
        return None
    if isinstance(strategy.choose, strategies.Threshold) and strategy.choose.coin:
        return None
    if strategy.optimal:
        return BEST
    kinds: Mapping[object, int] = {
        strategies.counting: COUNTING,
        strategies.random: RANDOM,
        strategies.Threshold: THRESHOLD,
        strategies.LargerSide: LARGER_SIDE,
    }
    choose = strategy.choose
    return next((play for kind, play in kinds.items() if kind is choose or kind is type(choose)), None)


@dataclass
class Calls:
    game: HigherLower
    strategy: Strategy
    play: int
    settings: Settings
    states: int = 0  # solved so far

    def covers(self, at: Position) -> bool:
        game = self.game
        if at.phase != "call" and not (at.phase == "offer" and at.calls > 0):
            return False
        # The kernel checks no bounds.
        in_deck = len(at.unseen) == game.ranks and 0 <= min(at.unseen) <= max(at.unseen) <= game.suits
        turned = in_deck and 1 <= at.showing <= game.ranks and at.unseen[at.showing - 1] < game.suits
        if not (turned and 0 <= at.calls < game.last_call and at.lives > 0 and any(at.unseen)):
            raise HistoryError(f"that is not a position of {title_of(game)}")
        return True

    def values(self, states: Sequence[Position]) -> list[Fraction]:
        plan = self.checked_plan({Start.of(self.game, at) for at in states})
        self.states += sum(map(plan.states, plan.lanes))
        from solver.games.hilo.kernel.sweep import Sweep

        values = Sweep(plan, self.settings).values(self.play, states)
        return [at.score + value for at, value in zip(states, values, strict=True)]

    def checked_plan(self, starts: Iterable[Start], kept: int = 0) -> Plan:
        """A backward sweep that keeps `kept` bytes of every state, if it fits."""
        plan = self._plan(starts, self.play == COUNTING, True)
        self.settings.require(plan.bytes(kept), title_of(self.game), INSTEAD)
        return plan

    def reach(self, stakes: bool) -> "Reach":
        """Ready to sweep forward: with what is at stake in each decision, or else telling rounds apart."""
        from solver.games.hilo.kernel.reach import Reach

        return Reach(self._plan(opening(self.game), False, stakes), self.play, self.settings, stakes)

    def _plan(self, starts: Iterable[Start], coins: bool, merge: bool) -> Plan:
        choose = self.strategy.choose
        low = (
            sum(choose.sign(self.game, p) > 0 for p in range(self.game.ranks))
            if isinstance(choose, strategies.Threshold)
            else None
        )
        return Plan(self.game, list(starts), low, coins, merge)
