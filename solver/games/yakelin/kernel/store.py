"""Memory for the rows of two layers. They take turns, since fresh pages are slow."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import TypeVar

import numpy as np

from solver.games.yakelin.kernel.rows import Rows
from solver.native.compiled import Array
from solver.native.limbs import STRIP, VECTOR
from solver.native.simd import aligned

T = TypeVar("T")
SPARE = 1.25  # pages that are never written cost nothing, and too few cost a second run
OVERRUN = 1 + STRIP // VECTOR  # rows: a shifted strip is read past the end of its own
SURE = 0.75  # of a layer's estimated size, the share that it surely fills
PAGE, TOUCH = 512, 1 << 22  # cells: in the smallest page, and to touch at a time


class Store:
    def __init__(self) -> None:
        self.buffers = [aligned(0, np.int64), aligned(0, np.int64)]

    def reserve(self, n: int, rows: float, width: int) -> None:
        """Make room for about this many rows of layer n. Those of layers n ± 2 may be lost."""
        cells = int(rows * SPARE + OVERRUN + 1) * width
        if cells > len(self.buffers[n % 2]):
            self.buffers[n % 2] = aligned(0, np.int64)  # first free the old one
            self.buffers[n % 2] = aligned(cells, np.int64)

    @contextmanager
    def warming(self, layer_bytes: Sequence[float]) -> Iterator[None]:
        """Have the system map the pages meanwhile, on another core. No rows may be in use."""
        toucher = ThreadPoolExecutor(1)
        try:
            for side in range(2):
                cells = max(layer_bytes[side::2], default=0) / self.buffers[side].itemsize
                self.reserve(side, cells, 1)
                pages = self.buffers[side][: int(cells * SURE)]
                for start in range(0, len(pages), TOUCH):
                    toucher.submit(pages[start : start + TOUCH : PAGE].fill, 0)
            yield
        finally:
            toucher.shutdown(cancel_futures=True)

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
