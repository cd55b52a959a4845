"""Drives the backward kernel over the layers of a plan."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import partial

import numpy as np

from solver.base.settings import Settings
from solver.games.hilo.kernel.backward import Record, Sums, Turn, solve_layer
from solver.games.hilo.kernel.decks import Layer, automaton_of, find_cells, mark_kept, new_deck
from solver.games.hilo.kernel.lanes import OUTCOMES, Lead, lead
from solver.games.hilo.kernel.plan import Plan, lane_at
from solver.games.hilo.rules import Position
from solver.native.compiled import Array
from solver.native.limbs import from_limbs, to_limbs
from solver.native.walk import Walk

Cell = tuple[int, int]  # and lane


def units(most: int, limbs: int, bits: int) -> Array:
    """What each limb of a count is worth as a float, scaled by the power of two just above `most`."""
    return np.array([math.ldexp(1, bits * limb - most.bit_length()) for limb in range(limbs)])


class Sweep:
    def __init__(self, plan: Plan, settings: Settings) -> None:
        self.plan, self.settings = plan, settings
        self.automaton = automaton_of(plan.words, plan.low)
        self.margins: dict[int, int] = {}  # by unseen cards, once leans are recorded: see `solve_layer`
        self._layers: dict[int, tuple[Layer, int]] = {}

    def layer(self, cards: int) -> Layer:
        return self._listed(cards)[0]

    def cells(self, n: int) -> int:
        """How many hold the states with `n` unseen cards."""
        layer, rows = self._listed(n + 1)
        return rows * layer.cells

    def turn(self, n: int, play: int, bits: int) -> Turn:
        lanes = self.plan.lanes[n]
        keep = [lanes.index(lane._replace(offer=False)) if lane.offer else -1 for lane in lanes]
        return Turn(self.automaton, self.layer(n), self.layer(n + 1), play, np.array(keep, np.int64), bits)

    def leads(self, n: int) -> list[list[tuple[int, Lead]]]:
        """At [lane][outcome], the number of the lane that follows, or -1; and what else does."""
        plan = self.plan
        below = {lane: i for i, lane in enumerate(plan.lanes.get(n - 1, ()))}
        leads = ([lead(plan.game, n, lane, each, plan.merge) for each in OUTCOMES] for lane in plan.lanes[n])
        return [[(below.get(each.lane, -1) if each.lane else -1, each) for each in row] for row in leads]

    def locate(self, positions: Sequence[Position]) -> dict[int, dict[int, Cell]]:
        """By unseen cards, and then by their index in `positions`, where some real positions are kept."""
        by_layer, found = defaultdict(list), defaultdict[int, dict[int, Cell]](dict)
        for i, at in enumerate(positions):
            by_layer[sum(at.unseen)].append(i)
        for n, members in by_layer.items():
            asked = [(at.unseen, at.showing, at.aces == "high") for at in map(positions.__getitem__, members)]
            cells, word = np.empty(len(members), np.int64), np.empty(self.plan.game.ranks + 2, np.int64)
            unseen, showing, high = map(np.array, zip(*asked, strict=True))
            find_cells(self.automaton, self.layer(n + 1), unseen, showing, high, word, cells)
            for i, cell in zip(members, cells.tolist(), strict=True):
                found[n][i] = cell, self.plan.lane_number(*lane_at(positions[i]))
        return found

    def values(self, play: int, positions: Sequence[Position]) -> list[Fraction]:
        plan, found, wanted = self.plan, {}, self.locate(positions)
        for n, values, _ in self.backward(play):
            for i, cell in wanted[n].items():
                found[i] = Fraction(from_limbs(values[cell], plan.bits), plan.deals[n])
        return [found[i] for i in range(len(positions))]

    def backward(
        self, play: int, leans: bool = False, stakes: bool = False
    ) -> Iterator[tuple[int, Array, Record]]:
        plan, below = self.plan, np.zeros((0, 0, 0), np.int64)
        walk = self.walk("Solving", {n: plan.limbs(n) for n in plan.lanes})

        def chunk(turn: Turn, sums: Sums, below: Array, values: Array, record: Record, *span: int) -> int:
            limbs = values.shape[2]
            running = np.zeros((len(sums.lane), limbs, turn.layer.cells + 1), np.int64)
            q = np.zeros((2, limbs), np.int64)
            return solve_layer(turn, sums, below, values, record, new_deck(turn.layer), running, q, *span)

        for n in range(plan.bottom, plan.top + 1):
            size, limbs = (self.cells(n), len(plan.lanes[n])), plan.limbs(n)
            values = np.zeros((*size, limbs), np.int64)
            lean, stake = np.zeros(size if leans else (0, 0), np.int8), np.zeros(size if stakes else (0, 0))
            record = Record(lean, stake, units(plan.deals[n], limbs, plan.bits))
            work = partial(chunk, self.turn(n, play, plan.bits), self._sums(n), below, values, record)
            self.margins[n] = max(walk.run(work, plan.words.decks(n), self.cost(n, limbs)))
            del work  # or it would hold a third layer
            below = values
            yield n, values, record

    def cost(self, n: int, limbs: int) -> float:
        """Nanoseconds for a deck: each state is located, and then valued in every lane."""
        ranks = self.plan.row_cells(n)
        return (
            ranks * (ranks + len(self.plan.lanes[n]) * (4 + 3 * limbs)) * (1 if self.plan.low is None else 2)
        )

    def walk(self, task: str, limbs: dict[int, int]) -> Walk:
        return Walk(
            self.settings, task, sum(self.plan.words.decks(n) * self.cost(n, limbs[n]) for n in limbs)
        )

    def _sums(self, n: int) -> Sums:
        distinct: dict[tuple[int, bool], int] = {}
        of = [
            [distinct.setdefault((lane, to.pays), len(distinct)) for lane, to in row] for row in self.leads(n)
        ]
        win = to_limbs(self.plan.deals[n - 1], self.plan.limbs(n), self.plan.bits)
        lanes, pays = np.array(list(distinct), np.int64).reshape(-1, 2).T
        return Sums(np.array(of, np.int64).reshape(-1, len(OUTCOMES)), lanes.copy(), np.outer(pays, win))

    def _listed(self, cards: int) -> tuple[Layer, int]:
        if cards not in self._layers:
            plan = self.plan
            layer = Layer(plan.words.root[cards], np.zeros(0, np.int32), plan.row_cells(cards))
            rows = plan.words.decks(cards)
            if plan.low is None:
                kept = np.empty(rows, np.bool_)
                walk = Walk(self.settings, "", 0)
                walk.run(lambda *span: mark_kept(self.automaton, new_deck(layer), kept, *span), rows, 30)
                row = kept.cumsum(dtype=np.int32 if rows < 2**31 else np.int64)
                row *= kept
                row -= 1
                layer, rows = layer._replace(row=row), int(np.count_nonzero(kept))
            self._layers[cards] = layer, rows
        return self._layers[cards]
