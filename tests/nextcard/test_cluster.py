"""A real Dask cluster, on this machine."""

import os
import signal
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

from montecarlo import simulate
from solver import HigherLower, Yakelin, solve_all


@pytest.fixture
def client():
    details = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    with LocalCluster(**details, silence_logs=50) as cluster, Client(cluster) as client:
        yield client


def killer(client):
    """A progress callback that kills one worker when the work is part done."""
    victims = [min(client.run(os.getpid).values())]

    def progress(task, done, total):
        if victims and 0 < done < total:
            os.kill(victims.pop(), signal.SIGKILL)

    return progress, victims


def test_results_are_identical_even_if_a_worker_is_killed(client, nextcard):
    address = client.scheduler.address
    Path("own.py").write_text("def first(game, at):\n    return next(iter(game.step(at).moves))\n")
    for line in (
        "solve hilo --ranks 4 --rounds 1..3 --strategy own.py:first,optimal",
        "simulate hilo --strategy simple --seed 3",
    ):
        here, there = (
            nextcard(f"{line} --no-cache --json {where}").results for where in ("", f"--scheduler {address}")
        )
        assert [r | {"seconds": 0} for r in here] == [r | {"seconds": 0} for r in there]

    games = [Yakelin(ranks=ranks, table=table) for ranks in range(3, 9) for table in (2, 5)]
    progress, victims = killer(client)
    there = solve_all(
        games, ["random", "optimal"], executor=client.get_executor(), progress=progress, cache=False
    )
    assert not victims
    assert [s.value for s in there] == [s.value for s in solve_all(games, ["random", "optimal"], cache=False)]

    client.wait_for_workers(2)
    progress, victims = killer(client)
    asked = {"game": HigherLower(), "games": 30_000_000, "seed": 1}
    assert simulate(**asked, executor=client.get_executor(), progress=progress).wins == simulate(**asked).wins
    assert not victims
