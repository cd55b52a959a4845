"""A real Dask cluster, on this machine."""

import os
import signal
from pathlib import Path

import pytest
from distributed import Client, LocalCluster

import nextcard.cluster as clusters
from montecarlo import simulate
from solver import HigherLower, RulesError, Yakelin, solve_all
from solver.base import source

HERE = {"threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
GAME = """
import functools
from solver import Draw, End
import sides

@functools.cache
def triangle(n):
    return n and n + triangle(n - 1)

class Game:
    def start(self): return 0
    def step(self, state):
        if state: return End(triangle(state))
        return Draw({face: (1, face) for face in sides.faces()})
"""


@pytest.fixture(scope="module")
def client():
    with LocalCluster(n_workers=2, **HERE) as cluster, Client(cluster) as client:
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

    games = [Yakelin(ranks=ranks, table=table) for ranks in (3, 4) for table in (2, 5)]
    there = solve_all(games, executor=client.get_executor(), cache=False)
    assert [s.value for s in there] == [s.value for s in solve_all(games, cache=False)]

    progress, victims = killer(client)
    asked = {"game": HigherLower(), "strategy": "simple", "games": 10_000_000, "seed": 1}
    assert simulate(**asked, executor=client.get_executor(), progress=progress).wins == simulate(**asked).wins
    assert not victims
    client.wait_for_workers(2)


def test_a_game_may_cache_and_import_a_file_beside_it(client, nextcard):
    Path("die.py").write_text(GAME)
    Path("sides.py").write_text("import functools\n@functools.lru_cache\ndef faces(): return 1, 2, 3\n")
    there = f"--json --scheduler {client.scheduler.address}"
    assert nextcard(f"solve die.py:Game {there}").results[0]["value"]["fraction"] == "10/3"
    line = "simulate die.py:Game --games 100 --seed 1"
    (far,), (near,) = nextcard(f"{line} {there}").results, nextcard(f"{line} --json").results
    assert far["estimate"] == near["estimate"]

    Path("locked.py").write_text(GAME + "    lock = __import__('threading').Lock()\n")
    status, _, err = nextcard(f"solve locked.py:Game {there}")
    assert status == 2 and "cannot send this game" in err


def test_a_worker_with_other_code_is_refused(client, nextcard, cache_folder, monkeypatch):
    monkeypatch.setattr(source, "fingerprint", lambda module=None: "another release")
    status, _, err = nextcard(f"solve hilo --ranks 3 --scheduler {client.scheduler.address}")
    assert status == 2 and "other code" in err
    with pytest.raises(RulesError, match="other code"):
        solve_all(HigherLower(ranks=3), executor=client.get_executor())
    with pytest.raises(RulesError, match="other code"):
        simulate(HigherLower(ranks=3), "simple", games=10, executor=client.get_executor())
    assert list(cache_folder.iterdir()) == []


def test_losing_the_last_worker_is_told_and_then_an_error(monkeypatch, capsys):
    monkeypatch.setattr(clusters, "PATIENCE", 0.3)
    with (
        LocalCluster(n_workers=1, processes=False, protocol="tcp", **HERE) as local,
        clusters.cluster(local.scheduler_address) as executor,
    ):
        assert executor.submit(abs, -1).result(30) == 1
        local.scale(0)
        local.sync(local._correct_state)
        with pytest.raises(RulesError, match="no worker for"):
            executor.submit(abs, -1).result(30)
    assert "has no worker; waiting" in capsys.readouterr().err
