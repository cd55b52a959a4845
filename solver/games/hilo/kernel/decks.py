"""Where each state is kept, and the walk over a layer's decks that both sweeps share.

A state is kept under the deck as it was *before* the card showing was turned: a row for that deck, and a
cell for each of its ranks. So the states that one card can lead to from a deck are one row, side by side.
Of a deck and its mirror image, only the lesser word has a row.
"""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from solver.games.hilo.kernel.words import DEAD, END, Words
from solver.native.compiled import Array, helper, kernel


class Automaton(NamedTuple):
    following: Array  # [node, digit]; the last digit is the marker
    before: Array  # [node, digit]: the words that go on with a lesser digit; one more entry counts all
    suits: int
    low: int  # the ranks before the marker, or -1 for no marker; only then are mirror images merged


class Layer(NamedTuple):
    """The decks with one number of cards."""

    root: int
    row: Array  # [word's number]: its row, or -1 for the greater of two mirror images; empty with a marker
    cells: int  # in a row


class Deck(NamedTuple):
    """One thread's notes on the deck in hand."""

    word: Array  # [rank]
    node: Array  # [rank]: the automaton's, before this digit
    base: Array  # [rank]: the least number of a word that starts as this one has so far
    under: Array  # [rank]: the cards of lower ranks
    parent: Array  # scratch for a word
    # A place is where the card showing lies: 2r + 1 at rank r, and 2r in the gap below it.
    place: Array  # [state]
    cell: Array  # [state]
    twin: Array  # [state]: the mirror image's cell, where the row is its own mirror image; else the same
    way: Array  # [state]: -1 if the row is kept mirrored, else 1


def automaton_of(words: Words, low: int | None) -> Automaton:
    before = [[0, *accumulate(words.count[node] for node in nodes)] for nodes in words.following]
    before[END][-1] = 1
    return Automaton(
        np.array(words.following, np.uint32), np.array(before), words.suits, -1 if low is None else low
    )


def new_deck(layer: Layer) -> Deck:
    deck = Deck(*np.zeros((len(Deck._fields), 2 * layer.cells + 4), np.int64))
    deck.node[0] = layer.root
    return deck._replace(word=deck.word.astype(np.uint32), parent=deck.parent.astype(np.uint32))


@helper
def seek(automaton: Automaton, deck: Deck, length: int, number: int) -> int:
    """Move on from the word in hand to a later one, and return its length."""
    before = automaton.before
    while length and number >= deck.base[length] + before[deck.node[length], before.shape[1] - 1]:
        length -= 1
    while deck.node[length] != END:
        node, digit = deck.node[length], 0
        while deck.base[length] + before[node, digit + 1] <= number:
            digit += 1
        cards = automaton.suits - digit if digit < before.shape[1] - 2 else 0
        deck.word[length], deck.under[length + 1] = digit, deck.under[length] + cards
        deck.base[length + 1] = deck.base[length] + before[node, digit]
        deck.node[length + 1] = automaton.following[node, digit]
        length += 1
    return length


@helper
def lopsided(automaton: Automaton, word: Array, length: int) -> int:
    """1 if a word is the one of its mirror pair that is kept, -1 if not, 0 if it is both."""
    for rank in range(length // 2):
        if word[rank] != word[length - 1 - rank]:
            return -1 if automaton.low < 0 and word[rank] > word[length - 1 - rank] else 1
    return int(automaton.low >= 0)


@helper
def _number(automaton: Automaton, layer: Layer, word: Array, length: int, side: int) -> int:
    """The number of a word, read backwards if `side` is negative; or -1 if it is not in the layer."""
    way, at = (-1, length - 1) if side < 0 else (1, 0)
    node, number = np.uint32(layer.root), 0
    for step in range(length):
        digit = word[np.uint64(at + way * step)]
        number += automaton.before[node, digit]
        node = automaton.following[node, digit]
    return -1 if node == DEAD else number


@helper
def _cells(
    automaton: Automaton, layer: Layer, number: int, length: int, rank: int, side: int
) -> tuple[int, int]:
    """The cell and twin of the state where a card of this rank was turned from this deck."""
    start = (layer.row[number] if automaton.low < 0 else number) * layer.cells
    own, mirrored = start + rank, start + length - 1 - rank
    return mirrored if side < 0 else own, own if side > 0 else mirrored


@helper
def list_states(automaton: Automaton, above: Layer, deck: Deck, length: int) -> int:
    """Note the states that have this deck unseen, less mirror images, and return their number."""
    marker, states = automaton.following.shape[1] - 1, np.uint64(0)
    last_place = 2 * length if lopsided(automaton, deck.word, length) else length
    for gap in range(2 if automaton.suits <= marker and length < above.cells else 1):
        for rank in range(length):  # the word before the card was turned, with room for a spent rank
            deck.parent[rank + gap] = deck.word[rank]
        for rank in range(length + gap):
            place, digit = 2 * rank + 1 - gap, deck.word[rank]
            deck.parent[rank] = automaton.suits - 1 if gap else digit - 1
            if (gap | (digit > 0) & (digit < marker)) & (place <= last_place):
                side = lopsided(automaton, deck.parent, length + gap)
                number = _number(automaton, above, deck.parent, length + gap, side)
                deck.place[states], deck.cell[states], deck.way[states] = place, number, side
                states += np.uint64(number >= 0)
            deck.parent[rank] = digit
    for state in range(states):  # apart from the rest, so that these reads from memory overlap
        place, side = deck.place[state], deck.way[state]
        cells = _cells(automaton, above, deck.cell[state], length + 1 - (place & 1), place >> 1, side)
        (deck.cell[state], deck.twin[state]), deck.way[state] = cells, -1 if side < 0 else 1
    return int(np.int64(states))


@helper
def locate_real(
    automaton: Automaton, above: Layer, unseen: Array, showing: int, aces_high: bool, word: Array
) -> tuple[int, int]:
    """The (cell, way) of a real position: the counts by rank, aces first, and the rank showing, from 1."""
    length = own = 0
    for place in range(len(unseen) + 1):
        if place == automaton.low:
            word[length], length = automaton.following.shape[1] - 1, length + 1
        rank = (place + aces_high) % len(unseen)
        cards = unseen[rank] + (rank == showing - 1)
        if cards and place < len(unseen):
            own = length if rank == showing - 1 else own
            word[length], length = automaton.suits - cards, length + 1
    side = lopsided(automaton, word, length)
    number = _number(automaton, above, word, length, side)
    return _cells(automaton, above, number, length, own, side)[0], -1 if side < 0 else 1


@kernel
def find_cells(
    automaton: Automaton, above: Layer, unseen: Array, showing: Array, high: Array, word: Array, cells: Array
) -> None:
    for i in range(len(cells)):
        cells[i] = locate_real(automaton, above, unseen[i], showing[i], high[i], word)[0]


@kernel
def mark_kept(automaton: Automaton, deck: Deck, kept: Array, start: int, stop: int) -> None:
    length = 0
    for number in range(start, stop):
        length = seek(automaton, deck, length, number)
        kept[number] = lopsided(automaton, deck.word, length) >= 0
