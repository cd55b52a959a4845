"""Where a game of higher or lower stands: as its rules see it, and as its player does.

A phase is a decision (offer, aces, call); a card about to be turned (`TURNING`); or one of the `ENDINGS`.
"""

from typing import NamedTuple

MOVES = ("keep", "swap", "aces-high", "aces-low", "higher", "lower", "same", "stop")
TURNING = ("deal", "swap", "higher", "lower", "same")
ENDINGS = ("win", "wrong call", "tie", "stop")
OPENING = ("deal", "offer", "swap", "aces")


class Situation(NamedTuple):
    """All that the rules need."""

    phase: str
    showing: int  # a rank; the ace is 1, and 0 is no card yet
    aces: str  # low, high, or choose while undeclared
    calls: int  # calls made
    lives: int
    left: int | None = None  # cards in the deck, counted only if it can run out before the last call


class Position(NamedTuple):
    """What the player knows: a situation, the unseen cards and the score."""

    phase: str
    unseen: tuple[int, ...]  # how many of each rank can come next, aces first
    showing: int
    aces: str
    calls: int
    lives: int
    score: int  # right calls, counted only when they are the goal
    jokers: int = 0  # unseen

    def height(self, rank: int) -> int:
        return len(self.unseen) + 1 if rank == 1 and self.aces == "high" else rank

    @property
    def place(self) -> int:
        """How many ranks lie below the card showing."""
        return (self.showing - 2) % len(self.unseen) if self.aces == "high" else self.showing - 1

    @property
    def ordered(self) -> tuple[int, ...]:
        """The unseen counts, lowest rank first."""
        return self.unseen[1:] + self.unseen[:1] if self.aces == "high" else self.unseen

    @property
    def below(self) -> int:
        return sum(self.ordered[: self.place])

    @property
    def above(self) -> int:
        return sum(self.ordered[self.place + 1 :])

    @property
    def left(self) -> int:
        """The cards that can come next."""
        return sum(self.unseen) + self.jokers

    def situation(self, left: int | None = None) -> Situation:
        return Situation(self.phase, self.showing, self.aces, self.calls, self.lives, left)
