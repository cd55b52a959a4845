"""Drives the forward sweep of a whole Yakelin game, and the backward sweep that it needs first."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np

from solver.base.number import Number
from solver.base.settings import Settings
from solver.engine.costs import Costly, Costs
from solver.games.yakelin.kernel import memory
from solver.games.yakelin.kernel.forward import RANK_HITS, SUIT_HITS, TURNED, Flow, spread
from solver.games.yakelin.kernel.lanes import first_lane, padded, reachable
from solver.games.yakelin.kernel.records import Losses, Rankings, find_losses, rank_guesses, rankings_of
from solver.games.yakelin.kernel.sweep import Sweep, Values
from solver.games.yakelin.kernel.turns import new_deck
from solver.games.yakelin.rules import Position, Yakelin
from solver.games.yakelin.stats import Tally
from solver.model.cards import Card
from solver.model.game import title_of
from solver.model.strategy import Strategy
from solver.native.compiled import Array

UNRANKED = Rankings(np.zeros((0, 0), np.uint16), np.zeros(0, np.int64), np.zeros(0, np.uint8))
RANKING_BYTES = 1.0  # a state, with the layer being compressed


def whole_game(game: Yakelin, settings: Settings, optimal: bool, state_bytes: float) -> Sweep:
    """A sweep from the game's start, if it fits with `state_bytes` kept of every state."""
    memory.refuse_huge(game, settings)
    lanes = reachable(game, game.cards, [first_lane(game)])
    size = memory.sweep_bytes(game, lanes, optimal) + int(state_bytes * memory.states(game, lanes))
    settings.require(size, title_of(game), memory.INSTEAD)
    return Sweep(game, lanes, settings)


def rankings(sweep: Sweep) -> dict[int, Rankings]:
    """The order of the guesses in every state."""
    beaten: dict[int, Array] = {}

    def kernel_for(n: int) -> Values:
        beaten[n] = np.zeros((len(sweep.layers[n].child), len(sweep.lanes[n])), np.uint8)
        return partial(rank_guesses, beaten[n])

    return {n: rankings_of(sweep.layers[n], beaten.pop(n)) for n, _ in sweep.best(None, kernel_for)}


def tallies(game: Yakelin, strategy: Strategy, settings: Settings) -> list[Tally]:
    """What happens at each turn, from the first."""
    sweep = whole_game(game, settings, strategy.optimal, RANKING_BYTES * strategy.optimal)
    found, roundings = [], _roundings(sweep)
    for _, _, tally in _forward(sweep, strategy, rankings(sweep) if strategy.optimal else {}):
        if sweep.transposed:
            tally[SUIT_HITS], tally[RANK_HITS] = tally[RANK_HITS], tally[SUIT_HITS]
        found.append(Tally(*(Number.rounded(total, roundings) for total in tally)))
    return found


def costs(game: Yakelin, strategy: Strategy, top: int, settings: Settings) -> Costs:
    sweep, losses = whole_game(game, settings, True, 8), {}

    def kernel_for(n: int) -> Values:
        losses[n] = np.zeros((len(sweep.layers[n].child), len(sweep.lanes[n])))
        unit = [(1 << sweep.bits * limb) / math.factorial(n) for limb in range(sweep.limbs(n))]
        return partial(find_losses, Losses(sweep.turn(n, strategy), np.array(unit), losses[n]))

    all(sweep.best(None, kernel_for))
    rounded, found = partial(Number.rounded, roundings=2 * _roundings(sweep)), Costs()
    for n, padded_reach, tally in _forward(sweep, strategy, {}):
        cost = losses.pop(n)
        reach = padded_reach[:, : cost.shape[1]]
        found.decisions += rounded(tally[TURNED])
        found.costly_decisions += rounded(_total(reach * (cost > 0)))
        cost *= reach
        found.by_turned[game.cards - n] = rounded(_total(cost))
        for slot, lane in zip(
            *np.unravel_index(found.contenders(cost.ravel(), top), cost.shape), strict=True
        ):
            at = _position(sweep, n, int(slot), int(lane))
            found.costliest.append(Costly(at, rounded(reach[slot, lane]), rounded(cost[slot, lane])))
    return found


def _forward(
    sweep: Sweep, strategy: Strategy, ranked: dict[int, Rankings]
) -> Iterator[tuple[int, Array, list[float]]]:
    """Each layer's reach and tallies, downwards."""
    walk, most = sweep.walk("Following the play"), sweep.most_guesses
    reach = np.zeros((len(sweep.layers[sweep.top].child), padded(sweep.lanes[sweep.top])))
    reach[0, 0] = 1

    def chunk(flow: Flow, start: int, stop: int) -> Array:
        made, sent = np.zeros((most, flow.reach.shape[1])), np.zeros((3 * most, flow.below.shape[1]))
        spread(flow, new_deck(sweep.shape, most), made, sent, tally := np.zeros(6), start, stop)
        return tally

    for n in range(sweep.top, 0, -1):
        if not sweep.lanes[n]:
            return
        below = np.zeros((len(sweep.layers[n - 1].child), padded(sweep.lanes[n - 1])))
        flow = Flow(sweep.turn(n, strategy), ranked.pop(n, UNRANKED), n, sweep.lanes_below(n), reach, below)
        tallies = walk.run(
            partial(chunk, flow), len(sweep.layers[n].keys), sweep.cost(n, reach.shape[1]), True
        )
        yield n, reach, [math.fsum(parts) for parts in zip(*tallies, strict=True)]
        reach = below


def _total(cells: Array) -> float:
    return math.fsum(cells.sum(1))


def _roundings(sweep: Sweep) -> int:
    """The most that any term of a tally is rounded (docs/method.md)."""
    cards, guesses = sweep.game.cards, sweep.most_guesses
    most_slots = max(len(layer.child) for layer in sweep.layers.values())
    return (cards + 1) * (2 * guesses * (cards + 1) + 3 * cards + 8) + most_slots


def _position(sweep: Sweep, n: int, slot: int, lane: int) -> Position:
    """One of the real positions that a state stands for."""
    layer = sweep.layers[n]
    deck = int(np.searchsorted(layer.first, slot, "right")) - 1
    kinds = np.repeat(np.arange(layer.counts.shape[1]), layer.counts[deck]).tolist()
    rows = range(sweep.shape.offset.shape[1])

    def card(column: int, row: int) -> Card:
        return Card(row + 1, column + 1) if sweep.transposed else Card(column + 1, row + 1)

    named = [(k, row) for k in sorted(set(kinds)) for row in rows if sweep.shape.offset[k, row] >= 0]
    kind, row = named[slot - int(layer.first[deck])]
    unseen = frozenset(card(column, row) for column, k in enumerate(kinds) for row in rows if k >> row & 1)
    return Position("guess", unseen, sweep.lanes[n][lane].table, card(kinds.index(kind), row))
