"""Memory for the rows of two layers. They take turns, since fresh pages are slow."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from solver.games.yakelin.kernel.rows import Rows
from solver.native.compiled import Array
from solver.native.limbs import STRIP, VECTOR
from solver.native.simd import aligned

T = TypeVar("T")
SPARE = 1.25  # pages that are never written cost nothing, and too few cost a second run
OVERRUN = 1 + STRIP // VECTOR  # rows: a shifted strip is read past the end of its own


class Store:
    def __init__(self) -> None:
        self.buffers = [aligned(0, np.int64), aligned(0, np.int64)]

    def reserve(self, n: int, rows: float, width: int) -> None:
        """Make room for about this many rows of layer n. Those of layers n ± 2 may be lost."""
        cells = int(rows * SPARE + OVERRUN + 1) * width
        if cells > len(self.buffers[n % 2]):
            self.buffers[n % 2] = aligned(0, np.int64)  # first free the old one
            self.buffers[n % 2] = aligned(cells, np.int64)

    def fill(
        self, n: int, index: Array, width: int, kind: type, write: Callable[[Rows], T]
    ) -> tuple[Rows, T]:
        """A layer's rows, as `write` makes them. Their number is known only then, so it may run again."""
        claimed = 1
        while True:
            self.reserve(n, claimed, width)
            cells: Array = self.buffers[n % 2].view(kind)
            room = len(cells) // width - OVERRUN
            rows = Rows(cells, width, index, np.empty(room, np.uint16), np.zeros(1, np.int64))
            result, claimed = write(rows), int(rows.claimed[0])
            if claimed <= room:
                return rows, result
            del cells, rows, result
