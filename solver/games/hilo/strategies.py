"""The published strategies for higher or lower."""

from collections.abc import Hashable
from dataclasses import dataclass

from solver.games.hilo.rules import OPENING, HigherLower, Position
from solver.model.positions import key_of
from solver.model.strategy import Chooser, Lottery, Strategy

PAIRS = {"offer": ("keep", "swap"), "aces": ("aces-high", "aces-low"), "call": ("higher", "lower")}


def _lean(at: Position, lean: int) -> Lottery:
    """The first move of the pair if `lean` is positive, the second if negative, and a fair coin at 0."""
    first, second = PAIRS[at.phase]
    return {first: int(lean >= 0), second: int(lean <= 0)}


def random(game: HigherLower, at: Position) -> Lottery:
    return _lean(at, 0)


@dataclass(frozen=True)
class Threshold:
    """Call higher on the lowest `low` ranks: by default, the lower half. It needs no memory."""

    low: int | None = None
    swap: frozenset[int] = frozenset()  # the first cards to swap
    aces_high: frozenset[int] = frozenset()  # the cards on which to take aces high

    def low_ranks(self, game: HigherLower) -> int:
        return game.ranks // 2 if self.low is None else self.low

    def __call__(self, game: HigherLower, at: Position) -> str:
        if at.phase == "call":
            return "higher" if at.place < self.low_ranks(game) else "lower"
        if at.phase == "aces":
            return "aces-high" if at.showing in self.aces_high else "aces-low"
        return "swap" if at.calls == 0 and at.showing in self.swap else "keep"


@dataclass(frozen=True)
class LargerSide:
    """Call the side with more unseen cards, and leave every other choice to `otherwise`."""

    otherwise: Chooser

    def __call__(self, game: HigherLower, at: Position) -> object:
        if at.phase == "call" and at.above != at.below:
            return _lean(at, at.above - at.below)
        return self.otherwise(game, at)


def counting(game: HigherLower, at: Position) -> Lottery:
    if at.phase == "call":
        return _lean(at, at.above - at.below)
    if at.phase == "aces":
        return _lean(at, sum(at.unseen[at.showing :]) - sum(at.unseen[1 : at.showing - 1]))
    return {"swap" if at.calls == 0 and _is_middling(at) else "keep": 1}


def _is_middling(at: Position) -> bool:
    """Whether fewer unseen cards lie nearer to the midpoint than the card showing, than lie further."""
    unseen = {at.height(rank): count for rank, count in enumerate(at.unseen, 1) if count}
    heights = [height for height in unseen if height > 1 or at.aces != "choose"]
    if not heights:
        return False
    twice_midpoint = min(heights) + max(heights)
    own = abs(2 * at.height(at.showing) - twice_midpoint)
    nearer = sum(count for height, count in unseen.items() if abs(2 * height - twice_midpoint) < own)
    further = sum(count for height, count in unseen.items() if abs(2 * height - twice_midpoint) > own)
    return nearer < further


def _orderless(game: HigherLower, at: Position) -> Hashable:
    """A coin is right half the time unless the ranks tie, so `random` may forget their order too."""
    if at.phase in ("offer", "swap", "call") and (at.calls or at.phase not in OPENING):
        return at.phase, tuple(sorted(at.unseen)), at.unseen[at.showing - 1], at.calls, at.lives, at.score
    return game.reduce(at)


STRATEGIES = {
    "random": Strategy("random", random, _orderless),
    "simple": Strategy("simple", Threshold()),
    "counting": Strategy("counting", counting, key_of),
}
