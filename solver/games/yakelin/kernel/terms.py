"""Sums of rows. Their terms are listed first, so that each sum can then be made in registers."""

from typing import Any, NamedTuple

import numpy as np

from solver.native.compiled import Array, helper
from solver.native.limbs import VECTOR
from solver.native.simd import load_two, multiply_add, splat, store

STRIP = 2 * VECTOR  # the cells that are summed at once. The last strip of a row may run past its end


class Terms(NamedTuple):
    """One thread's lists, a list for each sum."""

    length: Array  # [sum]
    source: Array  # [sum, term]: the first cell to read
    ways: Array  # [sum, term], for floats


def new_terms(sums: int, most: int) -> Terms:
    room = (sums, most + VECTOR)
    return Terms(np.zeros(sums, np.uint32), np.zeros(room, np.int64), np.zeros(room))


@helper
def note_floats(terms: Terms, which: int, source: int, ways: int) -> None:
    term = terms.length[which]
    terms.source[which, term], terms.ways[which, term] = source, ways
    terms.length[which] = term + 1


@helper
def add_floats(total: Any, terms: Terms, which: int, cells: Array, cell: int) -> Any:
    """Add one strip of a list's rows to `total`."""
    source, ways = terms.source[which], terms.ways[which]
    for term in range(terms.length[which]):
        total = multiply_add(load_two(cells, source[term] + cell), ways[term], total)
    return total


@helper
def note_counts(terms: Terms, which: int, source: int, ways: int) -> None:
    """List a row `ways` times, at most a vector's length: AVX2 takes five steps to multiply integers."""
    store(terms.source[which], terms.length[which], splat(terms.source, source))
    terms.length[which] += ways


@helper
def add_counts(total: Any, terms: Terms, which: int, cells: Array, cell: int) -> Any:
    source = terms.source[which]
    for term in range(terms.length[which]):
        total += load_two(cells, source[term] + cell)
    return total
