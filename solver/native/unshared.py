"""Arrays for one thread to write."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def unshared(array: NDArray[Any]) -> NDArray[Any]:
    """A copy that shares no cache line with another thread's arrays, which would slow both."""
    margin = 128 // array.itemsize
    room = np.empty(array.size + 2 * margin, array.dtype)[margin:-margin].reshape(array.shape)
    room[...] = array
    return room
