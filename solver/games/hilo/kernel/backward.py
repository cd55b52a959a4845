"""The backward kernel. With n cards unseen, of which c(r) have rank r,

    Q(deck, showing, call) = 1/n × Σ c(r) × V(deck − r, r, the lane that follows if r is right, wrong or tied)

Running sums over the ranks give every card showing at once. Values count deals, in limbs. A strategy that
tosses coins counts them twice over at each card.
"""

from typing import NamedTuple

from solver.games.hilo.kernel.decks import Automaton, Deck, Layer, list_states, seek
from solver.games.hilo.kernel.lanes import BEST, COUNTING, RANDOM, RIGHT, SWAP, THRESHOLD, TIE, WRONG
from solver.native.compiled import Array, helper, kernel
from solver.native.simd import prefetch


class Turn(NamedTuple):
    """The states with one number of unseen cards, and how they are played."""

    automaton: Automaton
    layer: Layer  # their decks
    above: Layer  # the decks that they are kept under
    play: int
    keep: Array  # [lane]: the lane that keeping leads to, or -1 where no swap is offered
    bits: int


class Sums(NamedTuple):
    """The distinct things that a card can lead to. Each has its running sum."""

    of: Array  # [lane, outcome]
    lane: Array  # [sum]: the lane below, or -1
    pays: Array  # [sum, limb]


class Record(NamedTuple):
    """What else to keep of optimal play, by [cell, lane]. Either may be empty."""

    lean: Array  # the sign of Q(higher) − Q(lower), or of Q(keep) − Q(swap)
    stake: Array  # the size of that difference
    unit: Array  # [limb]: its worth as a stake


@helper
def fixed_lean(turn: Turn, deck: Deck, length: int, place: int) -> int:
    """1 to call higher, -1 to call lower, 0 to toss a coin."""
    if turn.play == THRESHOLD:
        marker = 0
        while deck.word[marker] != turn.automaton.following.shape[1] - 1:
            marker += 1
        return 1 if place <= 2 * marker else -1
    surplus = _surplus(deck, length, place)
    return 0 if turn.play == RANDOM else int(surplus > 0) - int(surplus < 0)


@helper
def _surplus(deck: Deck, length: int, place: int) -> int:
    """The unseen cards above the one showing, less those below it."""
    return int(deck.under[length] - deck.under[(place + 1) // 2] - deck.under[place // 2])


@kernel
def solve_layer(
    turn: Turn, sums: Sums, below: Array, values: Array, record: Record, deck: Deck, running: Array, q: Array,
    start: int, stop: int,
) -> int:  # fmt: skip
    """`below` and `values` are [cell, lane, limb]; `running` is [sum, limb, rank] and `q` is [move, limb].

    If leans are recorded, returns these states' margin: a side that leads by so many cards is the best call.
    """
    length, margin, limbs, coins = 0, 0, values.shape[2], turn.play == COUNTING
    for number in range(start, stop):
        row = turn.layer.row[number] if turn.automaton.low < 0 else number
        if row < 0:
            continue
        length = seek(turn.automaton, deck, length, number)
        states = list_states(turn.automaton, turn.above, deck, length)
        for state in range(states):
            prefetch(values, deck.cell[state] * values.shape[1] * limbs)
        _run_sums(sums, below, row * turn.layer.cells, deck, length, running)
        for state in range(states):
            cell, twin, place = deck.cell[state], deck.twin[state], deck.place[state]
            for lane in range(len(turn.keep)):
                offer = turn.keep[lane] >= 0
                for limb in range(limbs):
                    if offer:
                        q[0, limb] = values[cell, turn.keep[lane], limb]
                        q[1, limb] = running[sums.of[lane, SWAP], limb, length]
                    else:
                        q[0, limb], q[1, limb] = _calls(sums, lane, running, limb, place, length)
                if turn.play == BEST:
                    lean = _sign(q, turn.bits)
                    if len(record.lean):
                        way = 1 if offer else deck.way[state]
                        record.lean[twin, lane] = lean if offer else -lean * way
                        record.lean[cell, lane] = lean * way
                        if not offer and lean != fixed_lean(turn, deck, length, place):  # the larger side
                            margin = max(margin, abs(_surplus(deck, length, place)) + 1)
                    if len(record.stake):
                        record.stake[cell, lane] = _size(q, lean, record.unit, turn.bits)
                else:
                    lean = 1 if offer else fixed_lean(turn, deck, length, place)
                first = 1 + lean if coins and not offer else int(lean >= 0)
                second, carry = 1 - lean if coins and not offer else int(lean < 0), 0
                for limb in range(limbs):
                    total = first * q[0, limb] + second * q[1, limb] + carry
                    values[cell, lane, limb] = values[twin, lane, limb] = total & (1 << turn.bits) - 1
                    carry = total >> turn.bits
    return margin


@helper
def _run_sums(sums: Sums, below: Array, start: int, deck: Deck, length: int, running: Array) -> None:
    for which in range(len(sums.lane)):
        for limb in range(running.shape[1]):
            lane, pays, total = sums.lane[which], sums.pays[which, limb], 0
            goes_on = lane >= 0 and limb < below.shape[2]
            for rank in range(length if goes_on or pays else 0):
                value = pays + below[start + rank, lane, limb] if goes_on else pays
                total += (deck.under[rank + 1] - deck.under[rank]) * value
                running[which, limb, rank + 1] = total


@helper
def _calls(sums: Sums, lane: int, running: Array, limb: int, place: int, length: int) -> tuple[int, int]:
    """One limb of Q(higher) and of Q(lower)."""
    right, wrong = running[sums.of[lane, RIGHT], limb], running[sums.of[lane, WRONG], limb]
    tie, low, high = running[sums.of[lane, TIE], limb], place >> 1, (place + 1) >> 1
    tied = tie[high] - tie[low]
    return tied + right[length] - right[high] + wrong[low], tied + wrong[length] - wrong[high] + right[low]


@helper
def _sign(q: Array, bits: int) -> int:
    carry = differs = 0
    for limb in range(q.shape[1]):
        total = q[0, limb] - q[1, limb] + carry
        differs, carry = differs | total & (1 << bits) - 1, total >> bits
    return -1 if carry < 0 else int(differs != 0)


@helper
def _size(q: Array, sign: int, unit: Array, bits: int) -> float:
    """The difference of the two moves, subtracted exactly and only then rounded."""
    size, carry = 0.0, 0
    for limb in range(q.shape[1]):
        total = sign * (q[0, limb] - q[1, limb]) + carry
        size, carry = size + (total & (1 << bits) - 1) * unit[limb], total >> bits
    return size
