"""Optimal play: each deck's V, as counts of winning deals.

After a guess in some suit, the best guess is usually the best outside that suit. It is not only if that lies
in the last guess's own column, and no other column is of its kind. Such a slot gets an extra row, which
holds the difference.

The rows of `q` are the guesses'; then two for each suit, and two for each slot, as room for maxima;
one for a difference; and one of zeros.
"""

from solver.games.yakelin.kernel.counts import may_meet, put_difference, put_larger, same_rows
from solver.games.yakelin.kernel.guesses import winning_deals
from solver.games.yakelin.kernel.rows import END, EXTRAS, FIRST, USUAL, claim
from solver.games.yakelin.kernel.slots import column_of
from solver.games.yakelin.kernel.step import Step, Work, put_row, zeros
from solver.native.compiled import Array, helper, kernel
from solver.native.simd import signed, unsigned

NO_KIND = -1


@kernel
def best_values(step: Step, work: Work, start: int, stop: int) -> None:
    for deck in range(start, stop):
        solve_deck(step, deck, work)


@helper
def solve_deck(step: Step, deck: int, work: Work) -> int:
    """Store a deck's rows, and return its number of slots. Leaves every Q and V in `work`."""
    guesses = winning_deals(step, deck, work)
    usual = _find_usual(step, work, guesses)
    extras = _find_extras(step, work, guesses)
    _store(step, deck, work, guesses, usual, extras)
    return guesses


@helper
def _find_usual(step: Step, work: Work, guesses: int) -> int:
    """Find the best guess outside each suit, and return the number of different rows that makes."""
    suits, different, in_suit = len(work.usual), 0, work.in_suit[0]
    in_suit[:] = zeros(work)
    for guess in range(guesses):
        suit = work.slots.suit[guess]
        in_suit[suit] = _larger(step, work, in_suit[suit], guess, guesses + suit)
    for suit in range(suits):
        work.usual[suit] = _best_outside(step, work, in_suit, suit, guesses + suits + suit)
        twin = 0
        while not same_rows(step, work, work.usual[twin], work.usual[suit]):
            twin += 1
        work.usual[suit] = work.usual[twin]
        different += twin == suit
    return different


@helper
def _find_extras(step: Step, work: Work, guesses: int) -> int:
    """Find V after each slot, and return the number for which it is not the usual row."""
    slots, room, extras, left_out = work.slots, guesses + 2 * len(work.usual), 0, NO_KIND
    for last in range(guesses):
        kind, suit = slots.kind[last], slots.suit[last]
        usual = work.value[last] = work.usual[suit]
        if step.repeat | (slots.columns[last] > 1):
            continue
        barred = False
        for guess in column_of(step.shape, slots, last):
            if guess != last:
                barred |= may_meet(step, work, guess, usual)
        if not barred:
            continue
        if left_out != kind:
            left_out = signed(kind)
            _leave_out(step, work, guesses, last, room)
        value = _best_outside(step, work, work.in_suit[1], suit, room + guesses + last)
        if not same_rows(step, work, value, usual):
            work.value[last] = value
            extras += 1
    return extras


@helper
def _leave_out(step: Step, work: Work, guesses: int, last: int, room: int) -> None:
    """Find the best guess of each suit but for one column."""
    slots, in_suit = work.slots, work.in_suit[1]
    for suit in range(len(in_suit)):
        in_suit[suit] = work.in_suit[0, suit]
    for barred in column_of(step.shape, slots, last):
        suit, best, rivals = slots.suit[barred], zeros(work), unsigned(0)
        for guess in range(guesses):
            work.listed[rivals] = guess
            rivals += unsigned((slots.suit[guess] == suit) & (guess != barred))
        for rival in work.listed[:rivals]:
            best = _larger(step, work, best, rival, room + barred)
        in_suit[suit] = best


@helper
def _best_outside(step: Step, work: Work, in_suit: Array, suit: int, room: int) -> int:
    best = zeros(work)
    for other in range(len(in_suit)):
        if (other != suit) | step.repeat:
            best = _larger(step, work, best, in_suit[other], room)
    return best


@helper
def _larger(step: Step, work: Work, best: int, rival: int, room: int) -> int:
    """The row that holds the larger of two in each lane. Unless `best` is zeros, that is `room`."""
    if best == zeros(work):
        return rival
    put_larger(step, work, room, best, rival)
    return room


@helper
def _store(step: Step, deck: int, work: Work, guesses: int, usual: int, extras: int) -> None:
    rows, index = step.rows, step.rows.of_deck[deck]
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
            put_row(step, row, work, work.usual[suit])
            row += 1
    room = zeros(work) - 1
    for last in range(guesses):
        value, base = work.value[last], work.usual[work.slots.suit[last]]
        if value != base:
            put_difference(step, work, room, value, base)
            put_row(step, row, work, room)
            rows.label[row] = work.slots.label[last]
            row += 1
