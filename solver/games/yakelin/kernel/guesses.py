"""Q for every guess of a deck, from its children's rows.

The children's usual rows are added once for each suit, not for each guess. A guess is its suit's sum, put
right for the few cards of its own column, plus the extra rows that its slot has in the children.
"""

from solver.games.yakelin.kernel.decks import SUIT_BITS, SUIT_MASK
from solver.games.yakelin.kernel.fetching import start_fetching
from solver.games.yakelin.kernel.rows import END, EXTRAS, USUAL
from solver.games.yakelin.kernel.slots import RANK, column_of, is_unseen, list_slots
from solver.games.yakelin.kernel.step import Step, Work, fetch
from solver.games.yakelin.kernel.terms import add_terms, note
from solver.native.compiled import helper
from solver.native.limbs import STRIP
from solver.native.simd import load_strip, multiply_add, signed, store, unsigned


@helper
def winning_deals(step: Step, deck: int, work: Work) -> int:
    """Fill `q` with n! × Q for each slot, and return their number."""
    guesses = _list_extras(step, deck, work)
    _find_children(step, deck, work, guesses)
    for suit in range(len(work.usual)):
        _sum_suit(step, work, guesses, suit)
    for guess in range(guesses):
        _complete(step, work, guess, guesses + work.slots.suit[guess])
    return guesses


@helper
def winning_chances(step: Step, deck: int, work: Work) -> int:
    """Fill `q` with n × Q for each slot, from rows of floats, and return their number."""
    guesses = _list_extras(step, deck, work)
    for guess in range(guesses):
        fetch(step, work)
        for cell in range(0, step.span, STRIP):
            fetch(step, work)
            total = add_terms(load_strip(step.hit, cell), work.terms, guess, step.below.cells, cell)
            store(work.q, guess * work.pitch + cell, total)
    return guesses


@helper
def _find_children(step: Step, deck: int, work: Work, guesses: int) -> None:
    """A card is taken for a miss unless it has the guess's suit."""
    for card in range(guesses):
        link = unsigned(step.layer.first[deck] + card)
        usual = step.below.of_deck[step.layer.child[link], USUAL:]
        renamed = step.shape.suit_under[step.layer.order[link]]
        for suit in range(len(work.usual)):
            shift = step.shifts[unsigned(suit == work.slots.suit[card])]
            work.children[suit, card] = usual[renamed[suit]] * step.below.width + shift


@helper
def _sum_suit(step: Step, work: Work, guesses: int, suit: int) -> None:
    children, cells = work.children[suit], step.below.cells
    for lane in range(0, step.span, STRIP):
        source = cell = lane
        while cell < step.size:  # a range with a variable step would start with a division
            fetch(step, work)
            total = load_strip(step.hit, cell)
            for card in range(guesses):
                total = multiply_add(
                    load_strip(cells, children[card] + source), work.slots.cards[card], total
                )
            store(work.q, (guesses + suit) * work.pitch + cell, total)
            source, cell = source + step.stride, cell + step.span


@helper
def _complete(step: Step, work: Work, guess: int, suit_sum: int) -> None:
    """A guess's row, carried. Its suit's sum took the cards of its own column for those of any other."""
    slots, cells, same_rank = work.slots, step.below.cells, unsigned(0)
    children = work.children[slots.suit[guess]]
    for card in column_of(step.shape, slots, guess):
        work.listed[same_rank] = children[unsigned(card)]
        same_rank += unsigned((card != guess) & is_unseen(slots, unsigned(card)))
    unseen, own, reward = is_unseen(slots, guess), children[guess], step.shifts[RANK]
    for lane in range(0, step.span, STRIP):
        live, source, cell = load_strip(step.live, lane), lane, lane
        total = live & 0
        while cell < step.size:
            fetch(step, work)
            total += load_strip(work.q, suit_sum * work.pitch + cell)
            total -= load_strip(cells, own + source) if unseen else load_strip(step.hit, cell)
            for card in range(same_rank):
                missed = work.listed[card] + source
                total += load_strip(cells, missed + reward) - load_strip(cells, missed)
            total = add_terms(total, work.terms, guess, cells, source)
            store(work.q, guess * work.pitch + cell, total & live)
            total = total >> step.bits
            source, cell = source + step.stride, cell + step.span


@helper
def _list_extras(step: Step, deck: int, work: Work) -> int:
    """List the deck's slots, and for each its extra rows in the children. Returns the number of slots."""
    shape, layer, below, slots = step.shape, step.layer, step.below, work.slots
    guesses, first = list_slots(shape, layer, deck, slots), layer.first[deck]
    work.terms.length[:] = 0
    start_fetching(work.cursor, layer.first, layer.child, below, deck)
    for card in range(guesses):
        if not is_unseen(slots, card):
            continue
        fetch(step, work)
        link = unsigned(first + card)
        index = below.of_deck[layer.child[link]]
        own_name = shape.label_under[shape.inverse[layer.order[link]]]
        card_kind, card_suit = signed(slots.kind[card]), signed(slots.suit[card])
        columns, left = signed(slots.columns[card]), card_kind ^ 1 << card_suit
        for row in range(index[EXTRAS], index[END]):
            label, source = own_name[below.label[row]], signed(row) * below.width
            kind, suit = signed(label) >> SUIT_BITS, signed(label) & SUIT_MASK
            shift = step.shifts[unsigned(suit == card_suit)]
            note(work.terms, slots.number[label], source + shift, columns - (kind == card_kind))
            if kind == left and suit != card_suit:  # the card's own column
                guess = slots.number[unsigned(card_kind << SUIT_BITS | suit)]
                note(work.terms, guess, source + step.shifts[RANK], 1)
        work.terms.length[unsigned(len(slots.kind))] = 0  # the list for slots that this deck lacks
    return guesses
