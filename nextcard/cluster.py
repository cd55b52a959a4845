"""`--scheduler`: a Dask cluster as a `concurrent.futures` executor."""

import logging
import pickle
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, Future, InvalidStateError
from contextlib import contextmanager, suppress
from typing import Any, TypeVar

from solver.base import source
from solver.base.errors import GameError, NextcardError, RulesError, one_line
from solver.base.remote import OTHER_CODE

T = TypeVar("T")
PATIENCE = 60.0  # seconds to wait while the cluster has no worker


@contextmanager
def cluster(address: str | None) -> Iterator[Executor | None]:
    """An executor on the Dask scheduler at `address`, or None."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise RulesError("--scheduler needs the dask extra: pip install 'nextcard[dask]'") from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)  # it would add tracebacks to our line
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RulesError(f"--scheduler: cannot reach {address}: {error}") from None
    with client:
        try:
            _wait_for_a_worker(client, threading.Event())
            _refuse_other_code(client)
            with _Cluster(client) as executor:
                yield executor
        except CancelledError:
            raise RulesError(f"--scheduler: the scheduler at {address} has stopped the work") from None
        except (KilledWorker, TimeoutError, ConnectionError) as error:
            raise RulesError(f"--scheduler: the cluster at {address} failed: {one_line(error)}") from None


def _wait_for_a_worker(client: Any, finished: threading.Event) -> None:
    if client.nthreads():
        return
    print(f"nextcard: the cluster has no worker; waiting {PATIENCE:g} s for one", file=sys.stderr)
    deadline = time.monotonic() + PATIENCE
    while not finished.wait(0.2) and not client.nthreads():
        if time.monotonic() > deadline:
            raise RulesError(f"--scheduler: the cluster has had no worker for {PATIENCE:g} s")


def _refuse_other_code(client: Any) -> None:
    """Each task checks too, but a worker of another release may be unable even to read one."""

    def fingerprint() -> str:  # nested, so that it is sent whole
        from solver.base.source import fingerprint

        return fingerprint()

    for worker, found in client.run(fingerprint, on_error="return").items():
        if found != source.fingerprint() and not isinstance(found, OSError):  # a lost worker is no fault
            raise RulesError(f"--scheduler: {OTHER_CODE} ({worker})")


class _Cluster(Executor):
    """Sends the user's code with each task, and fails the tasks when no worker is left to run them."""

    def __init__(self, client: Any) -> None:
        self.client, self.dask = client, client.get_executor(pure=False)
        self.pending: set[Future[Any]] = set()
        self.finished = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    def submit(self, function: Callable[..., T], /, *arguments: Any, **keywords: Any) -> Future[T]:
        from nextcard.parcels import pack

        sent = self.dask.submit(_work, pack((function, arguments, keywords)))
        answer: Future[T] = Future()

        def deliver(_: object) -> None:
            with suppress(InvalidStateError):  # it was cancelled, or has failed already
                try:
                    answer.set_result(pickle.loads(sent.result()))
                except Exception as error:
                    answer.set_exception(error)

        self.pending.add(answer)
        answer.add_done_callback(self.pending.discard)
        answer.add_done_callback(lambda _: sent.cancel())
        sent.add_done_callback(deliver)
        return answer

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self.finished.set()

    def _watch(self) -> None:
        while not self.finished.wait(0.5):
            try:
                _wait_for_a_worker(self.client, self.finished)
            except NextcardError as error:
                self._fail(error)
            except Exception as error:
                self._fail(RulesError(f"--scheduler: the scheduler is lost: {one_line(error)}"))

    def _fail(self, error: Exception) -> None:
        for answer in self.pending.copy():
            with suppress(InvalidStateError):
                answer.set_exception(error)


def _work(parcel: bytes) -> bytes:
    """On a worker."""
    from nextcard.parcels import pack

    try:
        function, arguments, keywords = pickle.loads(parcel)
    except Exception as error:
        raise RulesError(f"--scheduler: a worker cannot load the task: {one_line(error)}") from None
    try:
        return pack(function(*arguments, **keywords))
    except SystemExit as error:  # it would end the worker
        raise GameError(f"the code of the game or strategy raised {one_line(error)}") from None
