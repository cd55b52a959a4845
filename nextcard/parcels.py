"""Pickling for a cluster, whose workers do not have the user's files."""

import io
import sys
from functools import cache, lru_cache
from typing import Any

import cloudpickle

from nextcard import user_files
from solver.base.errors import RulesError, one_line

_Cached = type(cache(len))


def pack(value: object) -> bytes:
    """The user's functions and classes go whole, with those of the files that lie beside theirs."""
    for module in user_files.neighbours():
        cloudpickle.register_pickle_by_value(module)
    parcel = io.BytesIO()
    try:
        _Pickler(parcel).dump(value)
    except Exception as error:
        raise RulesError(f"--scheduler cannot send this game or strategy: {one_line(error)}") from None
    return parcel.getvalue()


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: Any) -> Any:
        """cloudpickle sends a `functools.cache` by its name, which a worker cannot look up."""
        if isinstance(value, _Cached) and _is_users(value.__module__):
            return _cached, (value.__wrapped__, value.cache_parameters())
        return super().reducer_override(value)


def _is_users(module: str) -> bool:
    return module not in sys.modules or module in cloudpickle.list_registry_pickle_by_value()


def _cached(function: Any, parameters: dict[str, Any]) -> Any:
    return lru_cache(**parameters)(function)
