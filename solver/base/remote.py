"""Work sent to an executor, whose workers may be on other machines."""

from collections.abc import Callable
from concurrent.futures import Executor, Future
from typing import Any, TypeVar

from solver.base import source
from solver.base.errors import RulesError

T = TypeVar("T")
OTHER_CODE = "a worker has other code than this nextcard; install the same on each, and restart them"


def submit(executor: Executor, function: Callable[..., T], *arguments: Any) -> Future[T]:
    """As `executor.submit`, but a worker with other code refuses. Each task asks, as workers come and go."""
    return executor.submit(_with_the_same_code, source.fingerprint(), function, *arguments)


def _with_the_same_code(fingerprint: str, function: Callable[..., T], *arguments: Any) -> T:
    if fingerprint != source.fingerprint() or not source.is_current():
        raise RulesError(OTHER_CODE)
    return function(*arguments)
