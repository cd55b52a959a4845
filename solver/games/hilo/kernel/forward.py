"""The forward kernel: the deals that reach each state, in limbs. Each choice counts them twice over."""

from typing import NamedTuple

from solver.games.hilo.kernel.backward import Record, Turn, fixed_lean
from solver.games.hilo.kernel.decks import Deck, list_states, seek
from solver.games.hilo.kernel.lanes import BEST, LARGER_SIDE, RANDOM, RIGHT, SWAP, TIE, WRONG
from solver.native.compiled import Array, helper, kernel


class Flow(NamedTuple):
    turn: Turn
    leads: Array  # [lane, outcome]: the lane below, or -1
    choices: int  # 2 where a swap may be offered before the call, else 1
    reach: Array  # [cell, lane, limb]
    below: Array  # the same for the next layer
    best: Record  # each stake is replaced by what the decision costs
    met: Array  # [cell, lane]: the reach of each decision as a float, if there are stakes
    unit: Array  # [limb]: its worth in `met`


@kernel
def spread(flow: Flow, deck: Deck, held: Array, steps: Array, tally: Array, start: int, stop: int) -> None:
    """Fills `tally[lane, outcome, limb]`, with `held[lane, limb]` and `steps[lane below, limb, rank]`."""
    turn, length = flow.turn, 0
    for number in range(start, stop):
        row = turn.layer.row[number] if turn.automaton.low < 0 else number
        if row < 0:
            continue
        length = seek(turn.automaton, deck, length, number)
        for state in range(list_states(turn.automaton, turn.above, deck, length)):
            cell, twin = deck.cell[state], deck.twin[state]
            for lane in range(len(held)):
                for limb in range(held.shape[1]):
                    deals = flow.reach[cell, lane, limb] + flow.reach[twin, lane, limb] * (twin != cell)
                    held[lane, limb] = deals * (1 if turn.keep[lane] >= 0 else flow.choices)
            for lane in range(len(held) - 1, -1, -1):  # an offer comes before the call that keeping leads to
                _decide(flow, deck, length, state, lane, held, steps, tally)
        for lane in range(len(tally)):
            for outcome in range(tally.shape[1]):
                _carry(tally[lane, outcome], turn.bits)
        for lane in range(len(steps)):
            _write_row(flow.below[row * turn.layer.cells :, lane], deck, length, steps[lane], turn.bits)


@helper
def _decide(
    flow: Flow, deck: Deck, length: int, state: int, lane: int, held: Array, steps: Array, tally: Array
) -> None:
    turn, cell, place, keep = flow.turn, deck.cell[state], deck.place[state], flow.turn.keep[lane]
    best = flow.best.lean[cell, lane] * (1 if keep >= 0 else deck.way[state]) if len(flow.best.lean) else 0
    lean = int(turn.play != RANDOM) if keep >= 0 else fixed_lean(turn, deck, length, place)
    if turn.play == BEST or (turn.play == LARGER_SIDE and (keep >= 0 or not lean)):
        lean = best
    low, high, met = place >> 1, (place + 1) >> 1, 0.0
    for limb in range(held.shape[1]):
        first, second = (1 + lean) * held[lane, limb], (1 - lean) * held[lane, limb]
        met += held[lane, limb] * flow.unit[limb]
        if keep >= 0:
            held[keep, limb] += first
            _send(flow, deck, lane, SWAP, limb, 2 * second, 0, length, steps, tally)
        elif first or second:
            _send(flow, deck, lane, RIGHT, limb, first, high, length, steps, tally)
            _send(flow, deck, lane, WRONG, limb, first, 0, low, steps, tally)
            _send(flow, deck, lane, RIGHT, limb, second, 0, low, steps, tally)
            _send(flow, deck, lane, WRONG, limb, second, high, length, steps, tally)
            _send(flow, deck, lane, TIE, limb, first + second, low, high, steps, tally)
    if len(flow.met):
        flow.met[cell, lane] = met if keep >= 0 else met / flow.choices
        flow.best.stake[cell, lane] *= flow.met[cell, lane] * (1 - lean * best) / 2


@helper
def _send(
    flow: Flow, deck: Deck, lane: int, outcome: int, limb: int, deals: int, low: int, high: int, steps: Array,
    tally: Array,
) -> None:  # fmt: skip
    """Send deals on with each card of the ranks from `low` up to `high`, as a step up and a step down."""
    tally[lane, outcome, limb] += deals * (deck.under[high] - deck.under[low])
    if flow.leads[lane, outcome] >= 0:
        steps[flow.leads[lane, outcome], limb, low] += deals
        steps[flow.leads[lane, outcome], limb, high] -= deals


@helper
def _write_row(cells: Array, deck: Deck, length: int, steps: Array, bits: int) -> None:
    for limb in range(len(steps)):
        deals = 0
        for rank in range(length):
            deals, steps[limb, rank] = deals + steps[limb, rank], 0
            cells[rank, limb] = deals * (deck.under[rank + 1] - deck.under[rank])
        steps[limb, length] = 0
    for rank in range(length):
        _carry(cells[rank], bits)


@helper
def _carry(limbs: Array, bits: int) -> None:
    for limb in range(len(limbs) - 1):
        limbs[limb + 1] += limbs[limb] >> bits
        limbs[limb] &= (1 << bits) - 1
