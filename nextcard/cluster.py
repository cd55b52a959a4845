"""`--scheduler`: a Dask cluster as a `concurrent.futures` executor."""

from collections.abc import Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import contextmanager

from solver.base.errors import RulesError, one_line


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
    try:
        client = Client(address, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise RulesError(f"--scheduler: cannot reach {address}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
            yield client.get_executor(pure=False)
        except (KilledWorker, CancelledError, TimeoutError) as error:
            raise RulesError(f"--scheduler: the cluster at {address} failed: {one_line(error)}") from None
