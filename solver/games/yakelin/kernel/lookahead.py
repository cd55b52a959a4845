"""The exact value of any guess: look a few cards ahead, to a layer whose values were kept."""

import math
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction

import numpy as np

from solver.base import cache
from solver.base.errors import HistoryError
from solver.base.settings import Settings
from solver.games.yakelin.kernel import memory
from solver.games.yakelin.kernel.backward import Rows
from solver.games.yakelin.kernel.decks import Layer
from solver.games.yakelin.kernel.lanes import Lane, lane_of, padded, reachable
from solver.games.yakelin.kernel.sweep import Sweep
from solver.games.yakelin.rules import Position, Yakelin
from solver.model.cards import Card
from solver.model.game import title_of
from solver.native.compiled import Array

SPACING = 5  # cards between the layers that are kept
NEAR_THE_END = 14  # with no more unseen cards than this, looking to the end is quick
KEPT_BYTES = 2.0  # a state: every fifth layer, less its repeated rows
PARTS = {"keys": np.int64, "first": np.int64, "row": np.uint32, "cells": np.int64}


@dataclass
class Lookahead:
    """A kernel for the general engine. It covers the positions where a guess has just been made."""

    game: Yakelin
    settings: Settings
    kept: dict[int, dict[str, Array]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        game = self.game
        memory.refuse_huge(game, self.settings)
        self.cap = game.table * game.capped
        tables = range(1, (self.cap or game.cards) + 1)  # so that one solve serves every starting table
        self.lanes = reachable(game, game.cards, [lane_of(game, game.cards, t, self.cap) for t in tables])

    def covers(self, at: Position) -> bool:
        if at.phase != "turn":
            return False
        # The kernel checks no bounds.
        n, nameable = len(at.unseen), self.game.deck if self.game.guess_seen else at.unseen
        in_deck = at.unseen <= self.game.deck and at.last in nameable
        if not (in_deck and lane_of(self.game, n, at.table, self.cap) in self.lanes[n]):
            raise HistoryError(f"that is not a position of {title_of(self.game)}")
        return True

    def values(self, states: Sequence[Position]) -> list[Fraction]:
        by_deck = defaultdict(list)
        for at in states:
            by_deck[at.unseen].append(at)
        found = {at: value for unseen, group in by_deck.items() for at, value in self._deck(unseen, group)}
        return [found[at] for at in states]

    def _deck(self, unseen: frozenset[Card], states: list[Position]) -> list[tuple[Position, Fraction]]:
        game, n = self.game, len(unseen)
        asked = [lane_of(game, n, at.table, self.cap) for at in states]
        bottom = 0 if n <= NEAR_THE_END else (n - 1) // SPACING * SPACING
        kept = self._kept(bottom) if bottom else None
        lanes: list[list[Lane]] = reachable(game, n, asked)
        lanes[bottom], columns = self.lanes[bottom], [0] * max(game.suits, game.ranks)
        for column, row in map(self._cell, unseen):
            columns[column] |= 1 << row
        sweep = Sweep(game, lanes, self.settings, columns, bottom)
        *_, (_, rows) = sweep.best(_rows_for(sweep, kept) if kept else None)
        found = []
        for at, lane in zip(states, asked, strict=True):
            assert at.last
            column, row = self._cell(at.last)
            kind = sweep.shape.kind_under[sweep.top_order, columns[column]]
            offset = sweep.shape.offset[kind, sweep.shape.suit_under[sweep.top_order, row]]
            deals = sweep.deals(rows, sweep.layers[n].place[0, kind] + offset, lanes[n].index(lane))
            found.append((at, Fraction(deals, math.factorial(n))))
        return found

    def _cell(self, card: Card) -> tuple[int, int]:
        rank, suit = card.rank - 1, card.suit - 1
        return (suit, rank) if self.game.suits > self.game.ranks else (rank, suit)

    def _question(self, n: int) -> object:
        return "kept layer", replace(self.game, table=self.cap or 1), n

    def _kept(self, n: int) -> dict[str, Array]:
        if n not in self.kept and self.settings.cache and (entry := cache.load(self._question(n))):
            self.kept[n] = {part: np.frombuffer(entry[part], kind) for part, kind in PARTS.items()}
        if n not in self.kept:
            self._solve()
        return self.kept[n]

    def _solve(self) -> None:
        game, lanes = self.game, self.lanes
        size = memory.sweep_bytes(game, lanes, True) + int(KEPT_BYTES * memory.states(game, lanes))
        self.settings.require(size, title_of(game), memory.INSTEAD)
        sweep = Sweep(game, lanes, self.settings)
        for n, rows in sweep.best():
            if n % SPACING == 0 and n < game.cards and n + SPACING > NEAR_THE_END:
                self.kept[n] = _compacted(sweep.layers[n], rows)
                if self.settings.cache:
                    cache.store(self._question(n), self.kept[n])


def _compacted(layer: Layer, rows: Rows) -> dict[str, Array]:
    """A layer's rows without the gaps that shared rows leave, and its decks in the order of their keys."""
    used, order = np.zeros(len(rows.row), np.bool_), layer.keys.argsort()
    used[rows.row] = True
    cells = rows.cells[: len(used) * rows.width].reshape(len(used), rows.width)[used]
    row = (used.cumsum() - 1).astype(np.uint32)[rows.row]
    return {"keys": layer.keys[order], "first": layer.first[order], "row": row, "cells": cells.ravel()}


def _rows_for(sweep: Sweep, kept: dict[str, Array]) -> Rows:
    """The kept rows, as seen from the sweep's own lowest layer."""
    layer, lanes = sweep.layers[sweep.bottom], padded(sweep.lanes[sweep.bottom])
    moved = kept["first"][np.searchsorted(kept["keys"], layer.keys)] - layer.first[:-1]
    slots = np.arange(len(layer.child)) + moved.repeat(np.diff(layer.first))
    return Rows(kept["cells"], kept["row"][slots], lanes, lanes * sweep.limbs(sweep.bottom))
