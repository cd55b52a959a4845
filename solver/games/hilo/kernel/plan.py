"""The layers and lanes that a sweep from some positions must cover, and the memory that it takes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from solver.base.errors import TooLargeError
from solver.base.settings import Settings
from solver.games.hilo.kernel.lanes import Lane, lane_of, reachable
from solver.games.hilo.kernel.words import Words
from solver.games.hilo.rules import HigherLower, Position
from solver.model.game import title_of
from solver.native.limbs import limb_bits, limbs_for

INSTEAD = "fewer --rounds, --ranks or --suits, or simulate"
MOST_TURNED = 5000


def lane_at(at: Position) -> tuple[int, Lane]:
    return sum(at.unseen), Lane(at.calls, at.lives, at.phase == "offer")


@dataclass(frozen=True)
class Start:
    """All that a plan needs to know of a position."""

    unseen: int
    lane: Lane
    touched: int  # ranks with a card gone

    @staticmethod
    def of(game: HigherLower, at: Position) -> "Start":
        return Start(*lane_at(at), sum(count < game.suits for count in at.unseen))


def opening(game: HigherLower) -> list[Start]:
    """Where the first call can be made."""
    turned = (1, 2) if 1 in game.swap_before and game.cards > 2 else (1,)
    return [Start(game.cards - gone, Lane(0, game.lives, False), gone) for gone in turned]


def refuse_huge(game: HigherLower, settings: Settings, sweeps: bool = True) -> None:
    """Refuse by cheap lower bounds, so that nothing huge is even counted: the opening, then the sweep."""
    positions = game.ranks ** (1 + (1 in game.swap_before)) * (3 if game.aces == "choose" else 1)
    settings.require(positions * (8 * game.ranks + 400), title_of(game), INSTEAD, at_least=True)
    if 2 * game.last_call > settings.max_states and (game.replace != "none" or not sweeps):
        limit = f"more than {settings.max_states:,} states, the limit of the general engine (--max-states)"
        raise TooLargeError(f"{title_of(game)} has {limit}")
    if game.replace != "none" or not sweeps:
        return
    turned = min(game.last_call * (game.suits if game.ties == "push" else 1), game.cards - 1)
    for ranks in range(1, min(game.ranks, game.last_call, 64) + 1 if game.suits > 1 else 0):
        decks = math.comb(game.ranks, ranks) * min(game.suits - 1, (turned - 1) // ranks) ** ranks
        settings.require(decks // turned * 4 * game.ranks, title_of(game), INSTEAD, at_least=True)
    if turned > MOST_TURNED:
        limit = f"can turn more than {MOST_TURNED:,} cards, the solver's limit"
        raise TooLargeError(f"{title_of(game)} {limit}; try {INSTEAD}")


class Plan:
    def __init__(
        self, game: HigherLower, starts: Sequence[Start], low: int | None, coins: bool, merge: bool = True
    ) -> None:
        """`low` places a threshold's marker; `merge` lets lanes forget what round it is."""
        self.game, self.low, self.merge = game, low, merge
        touched = game.ranks
        if game.ties == "push" and game.suits > 1:  # ties run deep, but bring in no new rank
            touched = min(touched, max(_most_touched(game, start) for start in starts))
        least = max(1, game.cards - touched * game.suits)
        self._starts = [(start.unseen, start.lane) for start in starts]
        self.lanes = reachable(game, self._starts, least, merge)
        self.top, self.bottom = max(self.lanes), min(self.lanes)
        self.words = Words(game.ranks, game.suits, range(self.bottom, self.top + 2), touched, low)
        self.bits, self.deals = limb_bits(4 * game.cards), {self.bottom - 1: 1}
        for n in range(self.bottom, self.top + 1):  # what a certain win counts as
            self.deals[n] = self.deals[n - 1] * n * (2 if coins else 1)

    @cached_property
    def unmerged_lanes(self) -> dict[int, list[Lane]]:
        """Each with its calls made. After swaps or pushes, the cards gone do not tell them."""
        return reachable(self.game, self._starts, self.bottom, False)

    def lane_number(self, unseen: int, lane: Lane) -> int:
        return self.lanes[unseen].index(lane_of(self.game, unseen, lane, self.merge))

    def limbs(self, n: int) -> int:
        return limbs_for(self.deals[n] * (self.game.last_call if self.game.goal == "score" else 1), self.bits)

    def row_cells(self, cards: int) -> int:
        return min(cards, self.game.ranks) + (self.low is not None)

    def states(self, n: int) -> int:
        """The cells of the states with `n` unseen cards, but for a few decks that mirror themselves."""
        rows = -(-self.words.decks(n + 1) // (2 if self.low is None else 1))
        return rows * self.row_cells(n + 1) * len(self.lanes.get(n, ()))

    def bytes(self, kept: int, forward: dict[int, int] | None = None) -> int:
        """The peak of the backward sweep with `kept` bytes a state, or of a forward one with those bytes."""
        peak = held = below = 0
        for n in range(self.bottom, self.top + 1):
            held += self.states(n) * kept + 4 * self.words.decks(n + 1) * (self.low is None)
            values = self.states(n) * self.limbs(n) * 8
            peak, below = max(peak, held + below + values), values
        layers = [self.states(n) * size for n, size in (forward or {}).items()]
        return max(peak, held + max(map(sum, zip(layers, [*layers[1:], 0], strict=False)), default=0))


def _most_touched(game: HigherLower, start: Start) -> int:
    """The ranks that can have lost a card by the time of the last call."""
    calls = start.lane.calls
    swaps = start.lane.offer + sum(calls + 1 < call <= game.last_call for call in game.swap_before)
    return start.touched + game.last_call - calls - 1 + swaps
