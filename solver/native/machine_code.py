"""Machine code, kept between runs in numba's folders, but in files of our own.

numba's cache notices a change only in the kernel's own file. It also writes its index before the code and
reuses file names, so after a failed write the index names stale code. Here there is no index: one file holds
one compiled kernel, with its key and a checksum, and its name holds a hash of all the source that it needs.
"""

import hashlib
import pickle
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache, NullCache
from numba.core.serialize import dumps

from solver.base import source
from solver.base.files import atomic
from solver.base.settings import COMPILING
from solver.native.walk import reporting

_CHECKSUM_BYTES = 32


def cache_for(function: Callable[..., Any]) -> Any:
    try:
        return _Kept(function)
    except (RuntimeError, OSError):  # there is nowhere to write
        return _NotKept()


class _Files:
    """Stands in for numba's index and data files. A key holds the types of the arguments, and the CPU."""

    def __init__(self, folder: str, function: Callable[..., Any]) -> None:
        self.folder, self.module = Path(folder), function.__module__
        self.name = f"{self.module}.{function.__name__}"

    def load(self, key: Any) -> Any:
        if not source.is_current(self.module):
            return None
        whole = self._path(key).read_bytes()
        checksum, data = whole[:_CHECKSUM_BYTES], whole[_CHECKSUM_BYTES:]
        if checksum != self._checksum(data):
            return None
        its_key, code = pickle.loads(data)
        return code if its_key == key else None

    def save(self, key: Any, code: Any) -> None:
        if not source.is_current(self.module):
            return
        for other in self.folder.glob(f"{self.name}-*.code"):
            if not other.name.startswith(self._prefix):
                other.unlink(missing_ok=True)
        data = dumps((key, code))
        with atomic(self._path(key), binary=True) as file:
            file.write(self._checksum(data) + data)

    @property
    def _prefix(self) -> str:
        return f"{self.name}-{source.fingerprint(self.module)[:16]}-"

    def _path(self, key: Any) -> Path:
        variant = hashlib.sha256(f"{sys.implementation.cache_tag} {numba.__version__} {key}".encode())
        return self.folder / f"{self._prefix}{variant.hexdigest()[:16]}.code"

    def _checksum(self, data: bytes) -> bytes:
        return hashlib.sha256(source.fingerprint(self.module).encode() + data).digest()


class _Kept(FunctionCache):  # type: ignore[misc]
    """A file that is missing, damaged or unwritable is no error: the kernel is compiled again."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _Files(self.cache_path, function)

    def load_overload(self, signature: Any, context: Any) -> Any:
        with suppress(Exception):
            if found := self._load_overload(signature, context):  # without loading the compiler, and scipy
                return found
        _announce()
        return None

    def save_overload(self, signature: Any, code: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, code)


class _NotKept(NullCache):  # type: ignore[misc]
    def load_overload(self, signature: Any, context: Any) -> None:
        _announce()


def _announce() -> None:
    if progress := reporting.get():
        progress(COMPILING, 0, 0)
