"""Fetches the rows that the next deck reads from memory while this deck is worked out.

A layer is far larger than any cache, and a processor waits once a dozen lines are on their way. So the
kernels ask for a strip at a time, between all their other steps.
"""

from solver.games.yakelin.kernel.rows import END, EXTRAS, FIRST, Rows
from solver.native.compiled import Array, helper
from solver.native.limbs import STRIP
from solver.native.simd import prefetch, prefetch_strip, unsigned

LINK, LAST_LINK, CELL, LAST_CELL = range(4)  # a cursor: the links and the cells that are still to fetch


@helper
def start_fetching(cursor: Array, first: Array, linked: Array, rows: Rows, deck: int) -> None:
    """Turn to the deck after this one, which is linked to the decks from `linked[first[deck + 1]]` on.

    What tells where their rows lie is fetched a deck earlier still.
    """
    decks = len(first) - 1
    cursor[LINK], cursor[LAST_LINK] = first[deck + 1], first[min(deck + 2, decks)]
    cursor[CELL] = cursor[LAST_CELL] = 0
    for other in linked[cursor[LAST_LINK] : first[min(deck + 3, decks)]]:
        prefetch(rows.of_deck, other * rows.of_deck.shape[1])


@helper
def fetch_lines(cursor: Array, linked: Array, rows: Rows) -> None:
    if cursor[CELL] >= cursor[LAST_CELL]:
        if cursor[LINK] == cursor[LAST_LINK]:
            return
        index = rows.of_deck[linked[unsigned(cursor[LINK])]]
        cursor[LINK] += 1
        cursor[CELL], cursor[LAST_CELL] = index[FIRST] * rows.width, index[END] * rows.width
        prefetch(rows.label, index[EXTRAS])
    cell = cursor[CELL]
    cursor[CELL] = cell + 2 * STRIP
    prefetch_strip(rows.cells, cell)
    prefetch_strip(rows.cells, cell + STRIP)
