"""Optimal play: each deck's V, as counts of winning deals.

After a guess in some suit, the best guess is usually the best outside that suit. It is not only if that lies
in the last guess's own column, and no other column is of its kind. Such a slot gets an extra row, which
holds the difference limb by limb, with no borrowing.
"""

from typing import Any

import numpy as np

from solver.games.yakelin.kernel.guesses import Step, Work, fetch, put_row, winning_deals
from solver.games.yakelin.kernel.rows import END, EXTRAS, FIRST, USUAL, claim
from solver.native.compiled import Array, helper, kernel
from solver.native.limbs import VECTOR
from solver.native.simd import load, signed, splat, store, true_bits, unsigned, where

NO_KIND = -1


@kernel
def best_values(step: Step, work: Work, start: int, stop: int) -> None:
    for deck in range(start, stop):
        solve_deck(step, deck, work)


@helper
def solve_deck(step: Step, deck: int, work: Work) -> int:
    """Store a deck's rows, and return its number of slots. Leaves every Q and V in `work`."""
    guesses = winning_deals(step, deck, work)
    for guess in range(guesses):
        fetch(step, work)
        _carry(step, work.q, guess * work.pitch)
    usual = _find_usual(step, work, guesses)
    extras = _find_extras(step, work, guesses)
    _store(step, deck, work, guesses, usual, extras)
    return guesses


@helper
def _carry(step: Step, q: Array, row: int) -> None:
    for lane in range(0, step.stride, VECTOR):
        carry, live, cell = splat(q, 0), load(step.live, lane), lane
        while cell < step.below.width:  # a range with a variable step would start with a division
            total = load(q, row + cell) + carry
            store(q, row + cell, total & live)
            carry = total >> step.bits
            cell += step.stride


@helper
def _find_usual(step: Step, work: Work, guesses: int) -> int:
    """Find the best guess outside each suit, and return the number of different rows that makes."""
    suits, different = len(work.usual), 0
    for suit in range(suits):
        work.in_suit[0, suit] = _best_in(step, work, guesses, suit, NO_KIND, guesses + suit)
    for suit in range(suits):
        work.usual[suit] = _best_outside(step, work, work.in_suit[0], suit, guesses + suits + suit)
        twin = 0
        while twin < suit and not same_rows(step, work.q, work.usual[twin], work.usual[suit]):
            twin += 1
        work.usual[suit] = work.usual[twin]
        different += twin == suit
    return different


@helper
def _find_extras(step: Step, work: Work, guesses: int) -> int:
    """Find V after each slot, and return the number for which it is not the usual row."""
    slots, suits, extras, left_out = work.slots, len(work.usual), 0, NO_KIND
    for last in range(guesses):
        kind, suit = slots.kind[last], slots.suit[last]
        fetch(step, work)
        usual = work.value[last] = work.usual[suit]
        if step.repeat or slots.columns[last] > 1:
            continue
        column, barred = (
            range(slots.first[kind], np.uint32(slots.first[kind] + step.shape.slots[kind])),
            False,
        )
        for guess in column:
            barred |= (guess != last) & _may_meet(step, work.q, guess * work.pitch, usual)
        if not barred:
            continue
        if left_out != kind:
            left_out = signed(kind)
            for other in range(suits):
                work.in_suit[1, other] = work.in_suit[0, other]
            for guess in column:
                other = slots.suit[guess]
                work.in_suit[1, other] = _best_in(
                    step, work, guesses, other, kind, guesses + 2 * suits + other
                )
        value = _best_outside(step, work, work.in_suit[1], suit, guesses + 3 * suits + extras)
        if not same_rows(step, work.q, value, usual):
            work.value[last] = value
            extras += 1
    return extras


@helper
def _best_in(step: Step, work: Work, guesses: int, suit: int, but_kind: int, spare: int) -> int:
    count = 0
    for guess in range(guesses):
        work.listed[unsigned(count)] = guess * work.pitch
        count += (work.slots.suit[guess] == suit) & (work.slots.kind[guess] != but_kind)
    return _largest(step, work, count, spare * work.pitch)


@helper
def _best_outside(step: Step, work: Work, in_suit: Array, suit: int, spare: int) -> int:
    count = 0
    for other in range(len(in_suit)):
        work.listed[unsigned(count)] = in_suit[other]
        count += (other != suit) | step.repeat
    if count == 1:  # copy it all the same, as the next column may write over it
        work.listed[1], count = work.listed[0], 2
    return _largest(step, work, count, spare * work.pitch)


@helper
def _store(step: Step, deck: int, work: Work, guesses: int, usual: int, extras: int) -> None:
    q, rows, index = work.q, step.rows, step.rows.of_deck[deck]
    row = claim(rows, work.block, usual + extras)
    if row < 0:
        return
    index[FIRST], index[EXTRAS], index[END] = row, row + usual, row + usual + extras
    for suit in range(len(work.usual)):
        twin = 0
        while work.usual[twin] != work.usual[suit]:
            twin += 1
        index[USUAL + suit] = row
        index[USUAL + suit] = index[USUAL + twin]
        if twin == suit:
            put_row(step, row, q, work.usual[suit])
            row += 1
    spare = len(q) - 2 * work.pitch
    for last in range(guesses):
        value, base = work.value[last], work.usual[work.slots.suit[last]]
        if value != base:
            for cell in range(0, step.below.width, VECTOR):
                store(q, spare + cell, load(q, value + cell) - load(q, base + cell))
            put_row(step, row, q, spare)
            rows.label[row] = work.slots.label[last]
            row += 1


@helper
def _largest(step: Step, work: Work, count: int, spare: int) -> int:
    """The row that holds, lane by lane, the largest of `count` listed rows. It may be made at `spare`."""
    q, best = work.q, work.listed[0]
    if count == 0:
        return len(q) - work.pitch  # a row of zeros
    for rival in work.listed[1:count]:
        fetch(step, work)
        for lane in range(0, step.stride, VECTOR):
            beaten, cell = difference(step, q, best + lane, rival + lane) < 0, lane
            while cell < step.below.width:
                store(q, spare + cell, where(beaten, load(q, rival + cell), load(q, best + cell)))
                cell += step.stride
        best = spare
    return int(best)


@helper
def difference(step: Step, q: Array, one: int, other: int) -> Any:
    """A vector that is negative in the lanes where the count at `one` is less than that at `other`."""
    top, cell = load(q, one) - load(q, other), step.stride
    while cell < step.below.width:
        top = load(q, one + cell) - load(q, other + cell) - (top >> 63)
        cell += step.stride
    return top


@helper
def same_rows(step: Step, q: Array, one: int, other: int) -> bool:
    changed = splat(q, 0)
    for cell in range(0, step.below.width, VECTOR):
        changed |= load(q, one + cell) ^ load(q, other + cell)
    return bool(true_bits(changed == 0) == (1 << VECTOR) - 1)


@helper
def _may_meet(step: Step, q: Array, one: int, other: int) -> bool:
    """False only if two rows differ in every lane."""
    met = splat(q, 0)
    for lane in range(0, step.stride, VECTOR):
        met |= where(load(q, one + lane) == load(q, other + lane), load(step.live, lane), 0)
    return bool(true_bits(met == 0) != (1 << VECTOR) - 1)
