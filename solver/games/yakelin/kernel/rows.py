"""A layer's rows.

A deck keeps a *usual* row for each suit, which serves every last guess of that suit, and *extra* rows that
add to it for single slots. Optimal play needs few extras. A fixed strategy has no usual rows, and so an
extra row for every slot.
"""

from typing import NamedTuple

from solver.native.compiled import Array, helper
from solver.native.simd import fetch_add

FIRST, EXTRAS, END, USUAL = range(4)  # a deck's rows run from FIRST to END, with the extras last
BLOCK = 128  # a thread claims at once a row for every so many of the layer's decks


class Rows(NamedTuple):
    cells: Array  # [row × width + cell]
    width: int
    of_deck: Array  # [deck; FIRST, EXTRAS, END, or USUAL + suit]: row numbers
    label: Array  # [row]: of the slot that an extra row is for
    claimed: Array  # [0]: the rows that threads have claimed, which may be more than there is room for


@helper
def claim(rows: Rows, block: Array, count: int) -> int:
    """The first of `count` rows for one deck, or -1 if the layer is full. `block` is (next row, end)."""
    if block[0] + count > block[1]:
        size = max(count, len(rows.of_deck) // BLOCK)
        block[0] = fetch_add(rows.claimed, 0, size + 1)  # a row's last vector may be written past its end
        block[1] = block[0] + size
    block[0] += count
    return int(block[0] - count) if block[1] < len(rows.label) else -1
