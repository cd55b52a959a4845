"""The backward kernels. With n cards unseen and t on the table,

    Q(deck, t, guess) = 1/n × ([guess is unseen] + Σ over other cards x of V(deck − x, t after x, guess))
    V(deck, t, last)  = the maximum, or a strategy's mean, of Q over the guesses legal after `last`

A row holds one Q or V for every lane. Optimal play counts winning deals, V × n!, in limbs: a row is all
the lanes' lowest limbs, then their next. Fixed strategies use floats, or residues of a prime in floats.
"""

from typing import Any, NamedTuple

import numpy as np

from solver.games.yakelin.kernel.turns import (
    AHEAD,
    GIVEN,
    Deck,
    Turn,
    legal_cards,
    list_guesses,
    list_outcomes,
    set_shares,
)
from solver.native.compiled import Array, helper, kernel
from solver.native.limbs import PACK
from solver.native.simd import (
    add,
    add_row,
    any_equal,
    both,
    fill_row,
    if_less,
    load,
    prefetch,
    shift_down,
    splat,
    store,
    subtract,
)


class Rows(NamedTuple):
    """A layer's values. Slots with equal rows share one, which spares the next layer most of its reading."""

    cells: Array  # [row × width + limb × lanes + lane]
    row: Array  # [slot]
    lanes: int  # padded to whole packs
    width: int


class Shift(NamedTuple):
    """How the three sums of a guess (miss, suit, rank), over the lanes below, make its row here."""

    source: Array  # [sum, cell]: where to read in the sums; each is followed by a pack of zeros
    hit: Array  # [cell]: what naming the very card adds
    bits: int


class Step(NamedTuple):
    """All that makes one layer's rows from those below."""

    turn: Turn
    below: Rows
    rows: Rows
    shift: Shift


class Modulus(NamedTuple):
    prime: float  # 0 for plain floating point
    inverse: Array  # [k]: 1 / (k × n)
    used: Array  # [k]: set if some share was out of k


@helper
def _guess_values(
    turn: Turn, below: Rows, shift: Shift, index: int, deck: Deck, sums: Array, q: Array
) -> int:
    """Fill `q` with n × Q, a row for each of the deck's guesses, and return their number."""
    guesses, width, stride = list_guesses(turn, index, deck), len(shift.hit), below.width + PACK
    for slot in range(
        turn.layer.first[index + 1], min(turn.layer.first[index + 1] + guesses, len(turn.layer.child))
    ):
        child = turn.layer.child[slot]  # of the next deck
        prefetch(turn.below.place, child * len(turn.shape.slots))
        prefetch(below.row, turn.below.first[child])
        prefetch(below.row, turn.below.first[child] + guesses)
    outcomes = list_outcomes(turn, index, deck, guesses)
    for outcome in range(outcomes):
        deck.target[outcome] = below.row[deck.target[outcome]]
    fill_row(sums, 0, 3 * guesses * stride, 0)
    for outcome in range(outcomes):
        start, ahead = deck.target[outcome] * below.width, deck.target[outcome + AHEAD] * below.width
        for cell in range(0, below.width, 8):
            prefetch(below.cells, ahead + cell)
        add_row(sums, deck.group[outcome] * stride, below.cells, start, deck.ways[outcome], below.width)
    miss, suit, rank = shift.source[0], shift.source[1], shift.source[2]
    for guess in range(guesses):
        own, row = sums[3 * guess * stride :], q[guess * width :]
        for cell in range(width):
            row[cell] = own[miss[cell]] + own[suit[cell]] + own[rank[cell]]
        add_row(row, 0, shift.hit, 0, deck.kind[guess] >> deck.suit[guess] & 1, width)
    return guesses


@helper
def _carry(q: Array, start: int, rows: Rows, bits: int) -> None:
    for lane in range(start, start + rows.lanes, PACK):
        carry, cell = splat(q, 0), lane
        while cell < lane + rows.width:  # a range with a variable step would start with a division
            total = add(load(q, cell), carry)
            store(q, cell, both(total, splat(q, (1 << bits) - 1)))
            carry, cell = shift_down(total, splat(q, bits)), cell + rows.lanes


@helper
def compare(q: Array, one: int, other: int, rows: Rows) -> Any:
    """A pack that is negative in the lanes where the count at `one` is less than that at `other`."""
    sign, cell = splat(q, 0), 0
    while cell < rows.width:
        borrow = shift_down(sign, splat(q, 63))
        sign = subtract(subtract(load(q, one + cell), load(q, other + cell)), borrow)
        cell += rows.lanes
    return sign


@helper
def _raise_to(q: Array, best: int, rival: int, rows: Rows) -> None:
    """Row `best` becomes, lane by lane, the greater of itself and row `rival`."""
    for lane in range(0, rows.lanes, PACK):
        sign, cell = compare(q, best + lane, rival + lane, rows), lane
        while cell < rows.width:
            store(q, best + cell, if_less(sign, splat(q, 0), load(q, rival + cell), load(q, best + cell)))
            cell += rows.lanes


@helper
def _may_touch(q: Array, one: int, other: int, lanes: int) -> bool:
    """False only if two rows differ in every lane."""
    touch = False
    for lane in range(0, lanes, PACK):
        touch |= any_equal(load(q, one + lane), load(q, other + lane))
    return touch


@helper
def _keep(q: Array, start: int, rows: Rows, first: int, kept: int) -> int:
    """Find a row among the `kept` rows of the deck so far, or else put it after them. Returns its number."""
    for row in range(first, first + kept):
        cell = rows.width - 1
        while cell >= 0 and rows.cells[row * rows.width + cell] == q[start + cell]:
            cell -= 1
        if cell < 0:
            return row
    for cell in range(0, rows.width, PACK):
        store(rows.cells, (first + kept) * rows.width + cell, load(q, start + cell))
    return first + kept


@kernel
def best_values(step: Step, deck: Deck, sums: Array, q: Array, start: int, stop: int) -> None:
    for index in range(start, stop):
        solve_deck(step, index, deck, sums, q)


@helper
def solve_deck(step: Step, index: int, deck: Deck, sums: Array, q: Array) -> int:
    """Write a deck's optimal rows. Leaves its guesses' Q in `q`, and returns their number."""
    turn, below, rows, shift = step
    guesses, first = _guess_values(turn, below, shift, index, deck, sums, q), turn.layer.first[index]
    for guess in range(guesses):
        _carry(q, guess * rows.width, rows, shift.bits)
    if turn.play == GIVEN:
        for guess in range(guesses):
            rows.row[first + guess] = _keep(q, guess * rows.width, rows, first + guess, 0)
    else:
        _take_best(turn, index, deck, guesses, q, rows)
    return guesses


@helper
def _take_best(turn: Turn, index: int, deck: Deck, guesses: int, q: Array, rows: Rows) -> None:
    """V after each last guess: the best outside that guess's suit, unless its own rank supplies that."""
    width, suits, first, kept = rows.width, turn.shape.offset.shape[1], turn.layer.first[index], 0
    outside, special, in_suit = guesses * width, (guesses + 1) * width, (guesses + 2) * width
    fill_row(q, in_suit, suits * width, 0)
    for guess in range(guesses):
        _raise_to(q, in_suit + deck.suit[guess] * width, guess * width, rows)
    for suit in range(suits):
        fill_row(q, outside, width, 0)
        for other in range(suits):
            if other != suit or turn.repeat:
                _raise_to(q, outside, in_suit + other * width, rows)
        usual = -1
        for last in range(guesses):
            if deck.suit[last] != suit:
                continue
            kind, barred = deck.kind[last], False
            if turn.layer.counts[index, kind] == 1 and not turn.repeat:
                column = turn.layer.place[index, kind]
                for guess in range(column, column + turn.shape.slots[kind]):
                    barred |= (guess != last) & _may_touch(q, guess * width, outside, rows.lanes)
            if barred:
                fill_row(q, special, width, 0)
                for guess in range(guesses):
                    if legal_cards(turn, index, deck, guess, last):
                        _raise_to(q, special, guess * width, rows)
                row = _keep(q, special, rows, first, kept)
            else:
                row = usual = usual if usual >= 0 else _keep(q, outside, rows, first, kept)
            rows.row[first + last], kept = row, max(kept, row - first + 1)


@kernel
def mean_values(
    modulus: Modulus, step: Step, deck: Deck, sums: Array, q: Array, start: int, stop: int
) -> None:
    turn, below, rows, shift = step
    width, prime = rows.width, modulus.prime
    for index in range(start, stop):
        guesses, first = _guess_values(turn, below, shift, index, deck, sums, q), turn.layer.first[index]
        _reduce(q[: guesses * width], prime)
        for last in range(guesses):
            rows.row[first + last] = first + last
            row = rows.cells[(first + last) * width : (first + last + 1) * width]
            fill_row(row, 0, width, 0)
            if turn.play == GIVEN:
                add_row(row, 0, q, last * width, modulus.inverse[1], width)
                continue
            set_shares(turn, index, deck, guesses, last)
            for guess in range(guesses):
                if deck.share[guess]:
                    chance = deck.share[guess] * modulus.inverse[deck.among[guess]]
                    add_row(row, 0, q, guess * width, _residue(chance, prime) if prime else chance, width)
                    if not modulus.used[deck.among[guess]]:  # a write would stall the other threads
                        modulus.used[deck.among[guess]] = True
        _reduce(rows.cells[first * width : (first + guesses) * width], prime)


@helper
def _residue(value: float, prime: float) -> float:
    """Congruent to `value` and smaller than `prime` in size. Whole floats under 2^53 make it exact."""
    return value - prime * np.rint(value * (1 / prime))  # type: ignore[no-any-return]


@helper
def _reduce(cells: Array, prime: float) -> None:
    for cell in range(len(cells) if prime else 0):
        cells[cell] = _residue(cells[cell], prime)
