"""Drives the forward kernel from the positions where the opening ends."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from fractions import Fraction
from functools import partial

import numpy as np

from solver.base.number import Number
from solver.base.settings import Settings
from solver.engine.costs import Costly, Costs
from solver.games.hilo.kernel.backward import Record
from solver.games.hilo.kernel.decks import new_deck
from solver.games.hilo.kernel.forward import Flow, spread
from solver.games.hilo.kernel.lanes import BEST, OUTCOMES
from solver.games.hilo.kernel.plan import INSTEAD, Plan
from solver.games.hilo.kernel.sweep import Sweep, units
from solver.games.hilo.rules import Position
from solver.games.hilo.stats import Events
from solver.model.game import title_of
from solver.native.compiled import Array
from solver.native.limbs import from_limbs, limb_bits, limbs_for, to_limbs

NO_RECORD = Record(np.zeros((0, 0), np.int8), np.zeros((0, 0)), np.zeros(0))


class Reach:
    def __init__(self, plan: Plan, play: int, settings: Settings, stakes: bool) -> None:
        game, self.plan, self.play, self.stakes = plan.game, plan, play, stakes
        most_lanes, leans = max(map(len, plan.lanes.values())), stakes or play == BEST
        self.bits = limb_bits(32 * (2 * game.ranks + 3) * most_lanes * game.cards)
        self.choices = {n: 1 + any(lane.offer for lane in lanes) for n, lanes in plan.lanes.items()}
        deals = self._deals(4 * game.cards**2)
        sizes = {n: 8 * limbs_for(deals[n], self.bits) + 8 * stakes for n in plan.lanes}
        settings.require(plan.bytes(leans + 8 * stakes, sizes), title_of(game), INSTEAD)
        self.sweep = Sweep(plan, settings)
        self.best = {n: record for n, _, record in self.sweep.backward(BEST, True, stakes)} if leans else {}

    def events(self, start: Mapping[Position, Fraction]) -> Events:
        """The chance of each ending, and of a right call, by round."""
        found: Events = defaultdict(Fraction)
        for n, _, tally, _ in self._forward(start):
            for leads, chances in zip(self.sweep.leads(n), tally, strict=True):
                for (_, lead), chance in zip(leads, chances, strict=True):
                    for event in filter(None, (lead.ending, lead.right and "right")):
                        found[str(event), lead.calls] += chance
        return found

    def add_costs(self, start: Mapping[Position, Fraction], costs: Costs, top: int) -> None:
        """This uses up the stakes, so it can be asked only once."""
        plan = self.plan
        for n, flow, _, deals in self._forward(start):
            met, cost = flow.met, self.best.pop(n).stake
            roundings = met.size + flow.reach.shape[2] + plan.limbs(n) + 8
            as_reach, as_cost = (
                partial(_number, roundings, out_of) for out_of in ([deals], [deals, plan.deals[n]])
            )
            costs.decisions += as_reach(met.sum())
            costs.costly_decisions += as_reach(met.sum(where=cost > 0))
            costs.charge(plan.game.cards - n, as_cost(cost.sum()))
            for index in costs.contenders(cost.ravel(), top, float(as_cost(1))):
                cell = divmod(int(index), cost.shape[1])
                costs.costliest.append(
                    Costly(self._position(n, *cell), as_reach(met[cell]), as_cost(cost[cell]))
                )

    def _deals(self, first: int) -> dict[int, int]:
        """What a certainty counts as in each layer."""
        deals = {self.plan.top: first}
        for n, choices in self.choices.items():
            deals[n - 1] = deals[n] * n * 2 * choices
        return deals

    def _forward(
        self, start: Mapping[Position, Fraction]
    ) -> Iterator[tuple[int, Flow, list[list[Fraction]], int]]:
        """Each layer, the chance of each [lane][outcome] in it, and what a certainty counts as there."""
        plan, sweep, bits, chances = self.plan, self.sweep, self.bits, list(start.values())
        deals = self._deals(math.lcm(*(chance.denominator for chance in chances)))
        limbs = {n: limbs_for(count, bits) for n, count in deals.items()}
        walk, seeds = (
            sweep.walk("Following the play", {n: limbs[n] for n in plan.lanes}),
            sweep.locate([*start]),
        )

        def zeros(n: int) -> Array:
            size = (sweep.cells(n), len(plan.lanes[n])) if n in plan.lanes else (0, 0)
            return np.zeros((*size, limbs[n]), np.int64)

        reach = zeros(plan.top)
        for n, lanes in plan.lanes.items():
            arriving = Counter[tuple[int, int]]()
            for i, cell in seeds[n].items():
                arriving[cell] += int(chances[i] * deals[n])
            for cell, count in arriving.items():
                reach[cell] = to_limbs(from_limbs(reach[cell], bits) + count, limbs[n], bits)
            leads = np.array([[lane for lane, _ in row] for row in sweep.leads(n)], np.int64)
            met = np.zeros(reach.shape[:2] if self.stakes else (0, 0))
            flow = Flow(
                sweep.turn(n, self.play, bits), leads.reshape(-1, len(OUTCOMES)), self.choices[n], reach,
                zeros(n - 1), self.best.get(n, NO_RECORD), met, units(deals[n], limbs[n], bits),
            )  # fmt: skip
            parts = walk.run(partial(_chunk, flow), plan.words.decks(n), sweep.cost(n, limbs[n]))
            tally = sum(
                (part.astype(object) for part in parts), np.zeros((len(lanes), len(OUTCOMES), 1), object)
            )
            yield (
                n,
                flow,
                [[Fraction(from_limbs(x, bits), deals[n - 1]) for x in row] for row in tally],
                deals[n],
            )
            reach = flow.below
            del flow

    def _position(self, n: int, cell: int, lane_number: int) -> Position:
        """One of the real positions that a state stands for: its spent ranks are put above the others."""
        plan, game, layer = self.plan, self.plan.game, self.sweep.layer(n + 1)
        row, own = divmod(cell, layer.cells)
        word = plan.words.word(n + 1, row if plan.low is not None else int(np.argmax(layer.row == row)))
        counts, place = list[int](), 0
        for rank, gone in enumerate(word):
            if gone == plan.words.marker:
                counts += [0] * ((plan.low or 0) - len(counts))
            else:
                counts.append(game.suits - gone - (rank == own))
                place = len(counts) - 1 if rank <= own else place
        counts += [0] * (game.ranks - len(counts))
        alike = (lane for lane in plan.unmerged_lanes[n] if plan.lane_number(n, lane) == lane_number)
        high, (calls, lives, offer) = game.aces == "high", max(alike)
        return Position(
            "offer" if offer else "call", tuple(counts[-1:] + counts[:-1] if high else counts),
            (place + high) % game.ranks + 1, "high" if high else "low", calls, lives, 0,
        )  # fmt: skip


def _chunk(flow: Flow, start: int, stop: int) -> Array:
    lanes, limbs = flow.reach.shape[1:]
    tally = np.zeros((lanes, len(OUTCOMES), flow.below.shape[2]), np.int64)
    steps = np.zeros((flow.below.shape[1], limbs, flow.turn.layer.cells + 1), np.int64)
    spread(flow, new_deck(flow.turn.layer), np.zeros((lanes, limbs), np.int64), steps, tally, start, stop)
    return tally


def _number(roundings: int, out_of: list[int], value: float) -> Number:
    """A float in the `units` of a product of counts. Half deals add exactly while the total is small."""
    size = sum(count.bit_length() for count in out_of)
    exact = size < 1000 and Fraction(value) * 2**size < 2**51
    number = Number.exact(Fraction(value)) if exact else Number.rounded(value, roundings)
    return number * Fraction(2**size, math.prod(out_of))
