"""The decorators that compile kernels and their helpers."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numpy.typing import NDArray

from solver.native.machine_code import cache_for

Array = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])


def kernel(function: F) -> F:
    """Compile a serial function that Python calls. It frees the GIL, and cannot allocate arrays.

    Without allocation there is no reference counting, which would dominate the inner loops.
    """
    compiled = numba.njit(nogil=True, error_model="numpy", _nrt=False, no_cfunc_wrapper=True)(function)
    compiled._cache = cache_for(function)
    return compiled  # type: ignore[no-any-return]


def helper(function: F) -> F:
    """Compile a function that only kernels call. Calling it from Python crashes the interpreter."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return numba.njit(error_model="numpy", _nrt=False, **options)(function)  # type: ignore[no-any-return]
