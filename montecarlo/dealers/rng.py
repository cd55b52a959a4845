"""Random numbers for the compiled dealers: numpy's SFC64 stream (Chris Doty-Humphrey's generator).

numba's own `Generator` needs reference counting, which kernels do without, so the step is written out.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from solver.native.compiled import helper
from solver.native.simd import high_word, unsigned
from solver.native.unshared import unshared

Stream = NDArray[np.uint64]


def stream_from(seed: np.random.SeedSequence) -> Stream:
    return unshared(np.random.SFC64(seed).state["state"]["state"])


@helper
def below(stream: Stream, count: int) -> int:
    """A whole number below `count`, which is at most 2^20. Each has its share of chance, to within 2^-44."""
    return int(np.int64((_word(stream) >> np.uint64(20)) * np.uint64(count) >> np.uint64(44)))


@helper
def two_below(stream: Stream, count: int) -> tuple[int, int]:
    """Two such numbers, unsigned: the first digits of one word in base `count`. Pairs are within 2^-64."""
    word, base = _word(stream), unsigned(count)
    return high_word(word, base), high_word(word * base, base)


@helper
def _word(stream: Stream) -> Any:
    a: Any = stream[0]
    b: Any = stream[1]
    c: Any = stream[2]
    bits = a + b + stream[3]
    stream[0] = b ^ (b >> np.uint64(11))
    stream[1] = c + (c << np.uint64(3))
    stream[2] = ((c << np.uint64(24)) | (c >> np.uint64(40))) + bits
    stream[3] += np.uint64(1)
    return bits
