"""Optimal play as flat arrays, for compiled code that deals real cards."""

from itertools import product
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from solver.engine.general import GeneralEngine
from solver.games.hilo.kernel.calls import Calls
from solver.games.hilo.kernel.decks import Automaton, Layer, locate_real
from solver.games.hilo.kernel.lanes import BEST
from solver.games.hilo.kernel.plan import opening
from solver.games.hilo.kernel.sweep import Sweep
from solver.games.hilo.rules import HigherLower, Position
from solver.games.hilo.strategies import PAIRS
from solver.native.compiled import Array, helper

if TYPE_CHECKING:
    from solver.questions.policy import Policy

OFFER, ACES, CALL = range(3)
LOW, HIGH, CHOOSE = range(3)


class Leans(NamedTuple):
    """The sign of each decision. With replacement, or before the first call, few things settle it."""

    ranks: int
    lives: int
    replaced: Array  # [decision, aces, showing, calls, lives lost]; empty without replacement
    opening: Array  # [decision, showing, the rank discarded or 0]
    automaton: Automaton
    lane: Array  # [cards gone, calls, lives lost, offer]
    margin: Array  # [cards gone]: a side that leads by so many cards is the best call, with no need to ask
    layers: Array  # [cards gone]: root, cells in a row, lanes, first row, first lean
    row: Array  # every layer's, end to end
    lean: Array


_EMPTY = Leans(
    0, 0, np.zeros((0,) * 5, np.int8), np.zeros((0,) * 3, np.int8),
    Automaton(np.zeros((0, 0), np.uint32), np.zeros((0, 0), np.int64), 0, -1), np.zeros((0,) * 4, np.int32),
    np.full(2, 2**62), np.zeros((0, 5), np.int64), np.zeros(0, np.int32), np.zeros(0, np.int8),
)  # fmt: skip


def leans_of(policy: "Policy", game: HigherLower) -> Leans:
    calls = _engine(policy).kernel
    if not isinstance(calls, Calls):
        return _EMPTY._replace(lives=game.lives, replaced=_replaced(policy, game))
    plan = calls.checked_plan(opening(game), kept=2)
    sweep, most_lost = Sweep(plan, policy.settings), min(game.lives, game.last_call)
    records = {n: record for n, _, record in sweep.backward(BEST, leans=True)}
    lane = np.zeros((game.cards - plan.bottom + 1, game.last_call, most_lost, 2), np.int32)
    for n, lanes in plan.unmerged_lanes.items():
        for each in lanes:
            to_go = min(game.last_call - each.calls, n)
            lost = slice(game.lives - each.lives + 1) if each.lives > to_go else game.lives - each.lives
            lane[game.cards - n, each.calls, lost, int(each.offer)] = plan.lane_number(n, each)
    margin, layers = np.zeros(len(lane), np.int64), np.zeros((len(lane), 5), np.int64)
    first_row = first_lean = 0
    for n, record in records.items():
        above, gone = sweep.layer(n + 1), game.cards - n
        margin[gone] = sweep.margins[n]
        layers[gone] = above.root, above.cells, len(plan.lanes[n]), first_row, first_lean
        first_row, first_lean = first_row + len(above.row), first_lean + record.lean.size
    return _EMPTY._replace(
        ranks=game.ranks,
        lives=game.lives,
        opening=_opening(policy, game),
        automaton=sweep.automaton,
        lane=lane,
        margin=margin,
        layers=layers,
        row=np.concatenate([sweep.layer(n + 1).row for n in records]),
        lean=np.concatenate([record.lean.ravel() for record in records.values()]),
    )


def _engine(policy: "Policy") -> GeneralEngine:
    assert isinstance(policy.engine, GeneralEngine)
    return policy.engine


def _lean(policy: "Policy", at: Position) -> int:
    best, (first, second) = policy.best(at), PAIRS[at.phase]
    return (first in best) - (second in best)


def _opening(policy: "Policy", game: HigherLower) -> Array:
    table = np.zeros((2, game.ranks + 1, game.ranks + 1), np.int8)
    policy.engine.value()
    for at in _engine(policy).choices():
        if at.phase != "call" and not at.calls:
            gone = (
                rank for rank, left in enumerate(at.unseen, 1) if left + (rank == at.showing) < game.suits
            )
            table[OFFER if at.phase == "offer" else ACES, at.showing, next(gone, 0)] = _lean(policy, at)
    return table


def _replaced(policy: "Policy", game: HigherLower) -> Array:
    policy.engine.value()
    table = np.zeros((3, 3, game.ranks + 1, game.last_call, min(game.lives, game.last_call)), np.int8)
    for index in product(range(3), range(3), range(1, game.ranks + 1), *map(range, table.shape[3:])):
        decision, aces, showing, calls, lost = index
        undeclared = decision == ACES or (decision == OFFER and not calls and game.aces == "choose")
        if lost <= calls and undeclared == (aces == CHOOSE) and not (undeclared and calls):
            unseen = [
                game.suits - (game.replace == "previous" and rank == showing - 1)
                for rank in range(game.ranks)
            ]
            phase, way = ("offer", "aces", "call")[decision], ("low", "high", "choose")[aces]
            table[index] = _lean(
                policy, Position(phase, tuple(unseen), showing, way, calls, game.lives - lost, 0)
            )
    return table


@helper
def lean_at(
    leans: Leans, decision: int, out: Array, showing: int, aces: int, calls: int, lives: int, scratch: Array
) -> int:
    """Positive to keep, take aces high or call higher; negative for the other move; 0 if they tie.

    `out` has the ranks, from 1, in the order that they were turned. `scratch` has 2 × ranks + 2 cells.
    """
    gone, lost = len(out), leans.lives - lives
    if len(leans.replaced):
        return int(leans.replaced[decision, aces, showing, calls, lost])
    if decision != CALL and not calls:
        return int(leans.opening[decision, showing, out[0] * (gone - 1)])
    unseen, word, layer = scratch[: leans.ranks], scratch[leans.ranks :], leans.layers[gone]
    for rank in range(leans.ranks):
        unseen[rank] = leans.automaton.suits
    for place in range(gone):
        unseen[out[place] - 1] -= 1
    above = Layer(layer[0], leans.row[layer[3] :], layer[1])
    cell, way = locate_real(leans.automaton, above, unseen, showing, aces == HIGH, word)
    lane = leans.lane[gone, calls, lost, int(decision == OFFER)]
    return int(leans.lean[layer[4] + cell * layer[2] + lane]) * (way if decision == CALL else 1)
