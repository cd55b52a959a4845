"""Drives the backward kernels over the layers of one Yakelin game."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from solver.base.settings import Settings
from solver.games.yakelin import strategies
from solver.games.yakelin.burnside import decks_by_layer
from solver.games.yakelin.kernel import decks
from solver.games.yakelin.kernel.backward import Modulus, Rows, Shift, Step, best_values, mean_values
from solver.games.yakelin.kernel.decks import Layer
from solver.games.yakelin.kernel.lanes import Lane, after, padded
from solver.games.yakelin.kernel.turns import (
    BEST,
    GIVEN,
    RANK_FIRST,
    SCORED,
    SUIT_FIRST,
    Deck,
    Turn,
    new_deck,
)
from solver.games.yakelin.rules import Yakelin
from solver.model.strategy import OPTIMAL, Strategy
from solver.native.compiled import Array
from solver.native.limbs import PACK, from_limbs, limb_bits, limbs_for, to_limbs
from solver.native.simd import aligned
from solver.native.walk import Walk

Values = Callable[[Step, Deck, Array, Array, int, int], None]  # a backward kernel


@dataclass
class Sweep:
    """The layers from one deck down to `bottom` unseen cards, and the lanes of each."""

    game: Yakelin
    lanes: Sequence[Sequence[Lane]]  # by unseen cards; the last are those of the top deck
    settings: Settings
    columns: list[int] | None = None  # the top deck, if it is not the whole one
    bottom: int = 0

    def __post_init__(self) -> None:
        game, self.top = self.game, len(self.lanes) - 1
        self.transposed = game.suits > game.ranks
        suits, ranks = sorted((game.suits, game.ranks))
        self.shape, self.bits = decks.shape_of(suits, game.guess_seen), limb_bits(game.cards)
        self.most_guesses = int(np.sort(self.shape.slots)[-ranks:].sum())
        layer, self.top_order = decks.single(self.shape, self.columns or [(1 << suits) - 1] * ranks)
        self.layers: dict[int, Layer] = {self.top: layer}
        sizes = decks_by_layer(suits, ranks)
        total = 0 if self.columns else sum(sizes) * sum(decks.listing_costs(self.shape))
        walk = Walk(self.settings, "Listing decks", total)
        for n in range(self.top, self.bottom, -1):
            self.layers[n - 1] = decks.next_layer(self.shape, self.layers[n], sizes[n - 1], walk)

    @property
    def states(self) -> int:
        return sum(len(layer.child) * len(self.lanes[n]) for n, layer in self.layers.items())

    def limbs(self, n: int) -> int:
        return limbs_for(math.factorial(n), self.bits)

    def best(
        self, below: Rows | None = None, kernel_for: Callable[[int], Values] = lambda n: best_values
    ) -> Iterator[tuple[int, Rows]]:
        """Optimal play, upwards. Each layer's rows last until the next but one. The top's rows are Q."""
        limbs = {n: self.limbs(n) for n in self.layers}
        walk = self.walk("Solving", limbs)
        for n, under, rows in self._rows(limbs, np.int64, below):
            shift = self.shift(n, under, to_limbs(math.factorial(n - 1), limbs[n], self.bits))
            self._run(walk, n, kernel_for(n), Step(self.turn(n, OPTIMAL), under, rows, shift))
            yield n, rows

    def deals(self, rows: Rows, slot: int, lane: int) -> int:
        """The winning deals in one cell of optimal play."""
        start = int(rows.row[slot]) * rows.width
        return from_limbs(rows.cells[start + lane : start + rows.width : rows.lanes], self.bits)

    def mean(self, strategy: Strategy, walk: Walk, prime: int = 0) -> tuple[list[float], int]:
        """A fixed strategy's value in each top lane, and a denominator that they all have."""
        denominator, most = 1, self.game.cards
        for n, under, rows in self._rows(dict.fromkeys(self.layers, 1), np.float64, None):
            inverses = [pow(k * n, -1, prime) if prime else 1 / (k * n) for k in range(1, most + 1)]
            modulus = Modulus(float(prime), np.array([0.0, *inverses]), np.zeros(most + 1, np.bool_))
            step = Step(self.turn(n, strategy), under, rows, self.shift(n, under, [1.0]))
            self._run(walk, n, partial(mean_values, modulus), step)
            denominator *= n * math.lcm(*np.flatnonzero(modulus.used).tolist())
        return rows.cells[: len(self.lanes[self.top])].tolist(), denominator

    def turn(self, n: int, strategy: Strategy) -> Turn:
        play, scores = BEST, np.ones((self.game.ranks + 1, self.game.suits + 1), np.int64)
        if isinstance(strategy.choose, strategies.Scored):
            play, scores = SCORED, np.array(strategy.choose.table(self.game), np.int64)
        elif strategy.choose is strategies.random:
            play = SCORED
        elif not strategy.optimal:
            play = SUIT_FIRST if (strategy.choose is strategies.suit_first) != self.transposed else RANK_FIRST
        scores = np.ascontiguousarray(scores.T if self.transposed else scores)
        play = GIVEN if n == self.top else play
        return Turn(self.shape, self.layers[n], self.layers[n - 1], play, self.game.allow_repeat, scores)

    def lanes_below(self, n: int) -> Array:
        """At [miss, suit or rank; lane], the lane that follows, or -1 if the table is then empty."""
        game = self.game
        rewards = (0, *(game.suit_reward, game.rank_reward)[:: -1 if self.transposed else 1])
        place: dict[Lane | None, int] = {lane: i for i, lane in enumerate(self.lanes[n - 1])}
        following = [[place.get(after(game, n, lane, r), -1) for lane in self.lanes[n]] for r in rewards]
        return np.array(following, np.int64)

    def shift(self, n: int, below: Rows, hit: Sequence[float]) -> Shift:
        following = self.lanes_below(n)
        spare = padded(self.lanes[n]) - len(self.lanes[n])  # these repeat a lane, as zeros would all tie
        following = np.hstack([following, following[:, :1].repeat(spare, 1)])
        lane_below = np.where(following < 0, below.width, following)[:, None]
        source = np.minimum(lane_below + below.lanes * np.arange(len(hit))[:, None], below.width)
        source += (below.width + PACK) * np.arange(3)[:, None, None]
        hits = np.repeat(np.array(hit, below.cells.dtype), following.shape[1])
        return Shift(source.reshape(3, -1).astype(np.uint32), hits, self.bits)

    def walk(self, task: str, limbs: dict[int, int] | None = None, passes: int = 1) -> Walk:
        widths = {n: padded(self.lanes[n]) * (limbs[n] if limbs else 1) for n in self.layers}
        costs = (self.cost(n, width) * len(self.layers[n].keys) for n, width in widths.items() if width)
        return Walk(self.settings, task, sum(costs) * passes)

    def cost(self, n: int, width: int) -> float:
        """Nanoseconds for a deck: every guess meets every card, and then all the lanes are added."""
        guesses = len(self.layers[n].child) / len(self.layers[n].keys)
        return guesses * (guesses + 6) * (4 + width / 6) + 1

    def _rows(
        self, limbs: dict[int, int], kind: type, below: Rows | None
    ) -> Iterator[tuple[int, Rows, Rows]]:
        """Each layer's rows with those below. Two buffers take turns, as fresh pages are slow."""
        cells = {n: len(layer.child) * padded(self.lanes[n]) * limbs[n] for n, layer in self.layers.items()}
        solved = range(self.bottom + 1, self.top + 1)
        sizes = [max((cells[n] for n in solved if n % 2 == odd), default=0) for odd in (0, 1)]
        buffers: list[Array] = [aligned(size, kind) for size in sizes]
        below = below or Rows(np.empty(0, kind), np.zeros(len(self.layers[0].child), np.uint32), 0, 0)
        for n in solved:
            lanes = padded(self.lanes[n])
            rows = Rows(
                buffers[n % 2], np.zeros(len(self.layers[n].child), np.uint32), lanes, lanes * limbs[n]
            )
            frozen = below.cells.view()
            frozen.flags.writeable = False  # as those from the cache are, or the kernel would compile twice
            yield n, below._replace(cells=frozen), rows
            below = rows

    def _run(self, walk: Walk, n: int, values: Values, step: Step) -> None:
        most, width, kind = self.most_guesses, step.rows.width, step.rows.cells.dtype

        def chunk(start: int, stop: int) -> None:
            sums = aligned(3 * most * (step.below.width + PACK), kind)
            q = aligned(2 * (most + 2) * width, kind)  # a row a guess, and some to spare
            values(step, new_deck(self.shape, most), sums, q, start, stop)

        walk.run(chunk, len(self.layers[n].keys) if width else 0, self.cost(n, width))
