"""Sums of rows. Their terms are listed first, so that each sum can then be made in registers."""

from typing import Any, NamedTuple

import numpy as np

from solver.native.compiled import Array, helper
from solver.native.simd import load_strip, multiply_add


class Terms(NamedTuple):
    """One thread's lists, a list for each sum."""

    length: Array  # [sum]
    source: Array  # [sum, term]: the first cell to read
    ways: Array  # [sum, term]: how many times to add it


def new_terms(sums: int, most: int, kind: Any) -> Terms:
    return Terms(np.zeros(sums, np.uint32), np.zeros((sums, most), np.int64), np.zeros((sums, most), kind))


@helper
def note(terms: Terms, which: int, source: int, ways: int) -> None:
    term = terms.length[which]
    terms.source[which, term], terms.ways[which, term] = source, ways
    terms.length[which] = term + 1


@helper
def add_terms(total: Any, terms: Terms, which: int, cells: Array, cell: int) -> Any:
    """Add one strip of a list's rows to `total`."""
    source, ways = terms.source[which], terms.ways[which]
    for term in range(terms.length[which]):
        total = multiply_add(load_strip(cells, source[term] + cell), ways[term], total)
    return total
