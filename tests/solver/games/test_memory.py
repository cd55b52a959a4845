"""The estimate behind a refusal is near what is really allocated."""

import tracemalloc

import pytest

from solver import HigherLower, Yakelin, solve
from solver.base.settings import Settings
from solver.games.yakelin.kernel import store


@pytest.mark.parametrize(
    ("game", "strategy"),
    [
        (Yakelin(ranks=9), "optimal"),
        (Yakelin(ranks=3, suits=16, capped=True), "random"),
        (HigherLower(rounds=11), "optimal"),
        (HigherLower(ranks=10, rounds="all", lives=2), "simple"),
    ],
)
def test_the_estimate_is_near_the_peak(game, strategy, monkeypatch):
    solve(game, strategy, cache=False)  # loads the kernel
    estimates = []
    monkeypatch.setattr(Settings, "require", lambda _, size, *task, at_least=False: estimates.append(size))
    monkeypatch.setattr(store, "SPARE", 1)  # tracemalloc would count pages that are never written
    tracemalloc.start()
    try:
        solve(game, strategy, cache=False, jobs=1, max_memory=1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert 0.85 * peak < max(estimates) < 1.3 * peak


def test_a_wider_layer_has_spare_room_of_its_own():
    """It would otherwise be solved twice."""
    rows, runs = store.Store(), []

    def write(layer):
        runs.append(layer)
        layer.claimed[0] = 1400

    rows.reserve(2, 1000, 8)
    rows.reserve(4, 1200, 8)
    rows.fill(4, None, 8, float, write)
    assert len(runs) == 1
