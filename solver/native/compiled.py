"""The decorator that compiles a kernel, and keeps the machine code between runs when it can."""

import hashlib
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from numba.core.caching import FunctionCache, NullCache
from numpy.typing import NDArray

from solver.base.settings import COMPILING
from solver.native.walk import reporting

Array = NDArray[Any]
F = TypeVar("F", bound=Callable[..., Any])
_CONSTANTS = (
    "limbs.py",
    "../games/hilo/kernel/lanes.py",
)  # their numbers are compiled into kernels


class _MachineCode(FunctionCache):  # type: ignore[misc]
    """numba's cache, but never an error, and stale when a helper in another file changes."""

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return super()._index_key(signature, codegen), _source_hash(self._py_func.__module__)

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            found = self._load_overload(signature, context)  # without loading the compiler, and scipy with it
        except Exception:  # damaged: start it afresh
            found = None
            with suppress(OSError):
                self.flush()
        return found or _announce()

    def save_overload(self, signature: Any, code: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, code)


class _NowhereWritable(NullCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> None:
        _announce()


def _announce() -> Any:
    if progress := reporting.get():
        progress(COMPILING, 0, 0)


def kernel(function: F) -> F:
    """Compile a serial function that Python calls. It frees the GIL, and cannot allocate arrays.

    Without allocation there is no reference counting, which would dominate the inner loops.
    """
    compiled = numba.njit(nogil=True, error_model="numpy", _nrt=False, no_cfunc_wrapper=True)(function)
    try:
        compiled._cache = _MachineCode(function)
    except (RuntimeError, OSError):
        compiled._cache = _NowhereWritable()
    return compiled  # type: ignore[no-any-return]


def helper(function: F) -> F:
    """Compile a function that only kernels call. Calling it from Python crashes the interpreter."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True}
    return numba.njit(error_model="numpy", _nrt=False, **options)(function)  # type: ignore[no-any-return]


@cache
def _source_hash(module: str) -> str:
    """A hash of a module and of those of ours that it takes compiled code or record types from."""
    names = vars(sys.modules[module]).values()
    used = {getattr(getattr(value, "_defn", value), "__module__", None) or "" for value in names}
    ours = sorted(name for name in used - {module} if name.startswith(("solver.", "montecarlo.")))
    compiled = [name for name in ours if {"helper", "intrinsic"} & vars(sys.modules[name]).keys()]
    files = [Path(sys.modules[module].__file__ or ""), *(Path(__file__).parent / name for name in _CONSTANTS)]
    source = b"".join(path.read_bytes() for path in files)
    return hashlib.sha256(source + "".join(map(_source_hash, compiled)).encode()).hexdigest()
