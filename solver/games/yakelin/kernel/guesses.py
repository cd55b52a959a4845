"""Q for every guess of a deck, from its children's rows.

The children's usual rows are added once for each suit, not for each guess. A guess is its suit's sum, put
right for the few cards of its own column, plus the extra rows that its slot has in the children.
"""

from typing import NamedTuple

import numpy as np

from solver.games.yakelin.kernel.decks import SUIT_BITS, SUIT_MASK, Layer, Shape
from solver.games.yakelin.kernel.fetching import fetch_rows, start_fetching
from solver.games.yakelin.kernel.rows import END, EXTRAS, USUAL, Rows
from solver.games.yakelin.kernel.slots import RANK, SUIT, Slots, is_unseen, list_slots, new_slots
from solver.games.yakelin.kernel.terms import (
    STRIP,
    Terms,
    add_counts,
    add_floats,
    new_terms,
    note_counts,
    note_floats,
)
from solver.native.compiled import Array, helper
from solver.native.limbs import VECTOR
from solver.native.simd import add_row, aligned, clear_row, load_two, signed, store, unsigned


class Step(NamedTuple):
    """All that makes one layer's rows from those below."""

    shape: Shape
    layer: Layer
    repeat: bool
    below: Rows
    rows: Rows  # laid out for the layer above
    stride: int  # from one limb to the next
    shifts: Array  # [outcome]
    hit: Array  # [cell]: what naming the very card adds
    live: Array  # [place]: all of a limb's bits where there is a lane, and none between
    bits: int  # in a limb
    source: Array  # [cell of a row in `rows`]: the cell of V that belongs there


class Work(NamedTuple):
    """One thread's scratch. Row k of `q` starts at k × pitch; the first are the guesses'."""

    slots: Slots
    terms: Terms
    q: Array
    pitch: int  # a row, room for its last strip, and then a vector that stays zero
    cursor: Array  # see `fetching`
    block: Array  # see `claim`
    children: Array  # [card's slot, suit]: the first cell of its child's usual row
    listed: Array  # rows of `q`, as a helper needs them
    in_suit: Array  # [0, suit]: the row of `q` with its best guess; [1, suit]: its best but for one column
    usual: Array  # [suit]: its row of `q`
    value: Array  # [slot]: the row of `q` that holds V after such a guess


def new_work(step: Step, most: int) -> Work:
    """Scratch for decks of `most` slots or fewer."""
    suits, pitch = step.shape.named.shape[1], step.below.width + STRIP
    q = aligned((2 * most + 3 * suits + 2) * pitch, step.below.cells.dtype)  # the last row stays zero
    lists = (
        np.zeros(size, np.int64) for size in (4, 2, (most, suits), most + suits + 1, (2, suits), suits, most)
    )
    terms = new_terms(most + 1 + suits, (most + suits) * VECTOR)
    return Work(new_slots(step.shape, most), terms, q, pitch, *lists)


@helper
def winning_deals(step: Step, deck: int, work: Work) -> int:
    """Fill `q` with n! × Q for each slot, before carrying, and return their number."""
    slots, terms, q, cells = work.slots, work.terms, work.q, step.below.cells
    guesses, suits, first = _list_terms(step, deck, work), len(work.usual), step.layer.first[deck]
    suit_lists = len(slots.kind) + 1
    for card in range(guesses):
        if is_unseen(slots, card):
            link = unsigned(first + card)
            usual = step.below.of_deck[step.layer.child[link], USUAL:]
            renamed = step.shape.suit_under[step.layer.order[link]]
            for suit in range(suits):
                source = work.children[card, suit] = usual[renamed[suit]] * step.below.width
                source += step.shifts[unsigned(suit == slots.suit[card])]
                _note(step, work, unsigned(suit_lists + suit), source, slots.columns[card])
    for suit in range(suits):
        which = unsigned(suit_lists + suit)
        row = (suit_lists + suit) * work.pitch
        for cell in range(0, step.below.width, STRIP):
            fetch(step, work)
            store(q, row + cell, add_counts(load_two(q, row + cell), terms, which, cells, cell))
    for guess in range(guesses):
        fetch(step, work)
        _complete(step, work, guess, (suit_lists + slots.suit[guess]) * work.pitch)
    return guesses


@helper
def _complete(step: Step, work: Work, guess: int, suit_sum: int) -> None:
    """A guess's row. Its suit's sum took the cards of its own column for those of any other."""
    slots, q, cells, row = work.slots, work.q, step.below.cells, guess * work.pitch
    kind, suit, same_rank = slots.kind[guess], slots.suit[guess], unsigned(0)
    for card in range(slots.first[kind], np.uint32(slots.first[kind] + step.shape.slots[kind])):
        work.listed[same_rank] = work.children[card, suit]
        same_rank += unsigned((card != guess) & is_unseen(slots, card))
    unseen, own, reward = is_unseen(slots, guess), work.children[guess, suit], step.shifts[RANK]
    own += step.shifts[SUIT]
    for cell in range(0, step.below.width, STRIP):
        total = load_two(q, row + cell) + load_two(q, suit_sum + cell)
        if unseen:
            total += load_two(step.hit, cell) - load_two(cells, own + cell)
        for card in range(same_rank):
            missed = work.listed[card] + cell
            total += load_two(cells, missed + reward) - load_two(cells, missed)
        store(q, row + cell, add_counts(total, work.terms, guess, cells, cell))


@helper
def winning_chances(step: Step, deck: int, work: Work) -> int:
    """Fill `q` with n × Q for each slot, from rows of floats, and return their number."""
    guesses = _list_terms(step, deck, work)
    for guess in range(guesses):
        for cell in range(0, step.below.width, STRIP):
            fetch(step, work)
            total = add_floats(load_two(step.hit, cell), work.terms, guess, step.below.cells, cell)
            store(work.q, guess * work.pitch + cell, total)
    return guesses


@helper
def _list_terms(step: Step, deck: int, work: Work) -> int:
    """List the deck's slots, and for each its extra rows in the children. Returns the number of slots."""
    shape, layer, below, slots = step.shape, step.layer, step.below, work.slots
    guesses, first = list_slots(shape, layer, deck, slots), layer.first[deck]
    work.terms.length[:] = 0
    if isinstance(work.q[0], np.int64):
        clear_row(work.q, 0, guesses * work.pitch)
        clear_row(work.q, (len(slots.kind) + 1) * work.pitch, len(work.usual) * work.pitch)
    start_fetching(work.cursor, layer.first, layer.child, below, deck)
    for card in range(guesses):
        if not is_unseen(slots, card):
            continue
        fetch(step, work)
        link = unsigned(first + card)
        index, own_name = (
            below.of_deck[layer.child[link]],
            shape.label_under[shape.inverse[layer.order[link]]],
        )
        card_kind, card_suit = signed(slots.kind[card]), signed(slots.suit[card])
        columns, left = signed(slots.columns[card]), card_kind ^ 1 << card_suit
        for row in range(index[EXTRAS], index[END]):
            label, source = own_name[below.label[row]], signed(row) * below.width
            kind, suit = signed(label) >> SUIT_BITS, signed(label) & SUIT_MASK
            shift = step.shifts[unsigned(suit == card_suit)]
            _note(step, work, slots.number[label], source + shift, columns - (kind == card_kind))
            if kind == left and suit != card_suit:  # the card's own column
                guess = slots.number[unsigned(card_kind << SUIT_BITS | suit)]
                _note(step, work, guess, source + step.shifts[RANK], 1)
        work.terms.length[unsigned(len(slots.kind))] = 0  # the list for slots that this deck lacks
    return guesses


@helper
def _note(step: Step, work: Work, which: int, source: int, ways: int) -> None:
    if isinstance(work.q[0], np.float64):
        note_floats(work.terms, which, source, ways)
    elif ways <= VECTOR:
        note_counts(work.terms, which, source, ways)
    else:
        add_row(work.q, which * work.pitch, step.below.cells, source, ways, step.below.width)


@helper
def fetch(step: Step, work: Work) -> None:
    """A fixed strategy has more rows than optimal play, and shorter ones."""
    fetch_rows(work.cursor, step.layer.child, step.below, 4 if isinstance(work.q[0], np.float64) else 1)


@helper
def put_row(step: Step, row: int, q: Array, start: int) -> None:
    """Store a row of `q`, with its lanes where the layer above will look for them."""
    cells, values = step.rows.cells[row * step.rows.width :], q[start:]
    for cell in range(step.rows.width):
        cells[cell] = values[step.source[cell]]
