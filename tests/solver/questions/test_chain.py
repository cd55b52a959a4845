import importlib
import os
import runpy
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import scipy.sparse
from mixes import hilo_mix, yakelin_mix
from scipy.sparse.linalg import spsolve

from solver import HigherLower, chain, export, solve

EXAMPLES = Path(__file__).parents[3] / "examples"
Streak = runpy.run_path(EXAMPLES / "streak.py")["Streak"]
GAMES = [
    *map(hilo_mix, range(600, 608)),
    *map(yakelin_mix, range(600, 606)),
    HigherLower(ranks=4, suits=2, rounds=3, ties="push", replace="all", lives=2),
    Streak(ranks=5, longest=4),
]


@pytest.fixture(scope="module")
def stormpy():
    return importlib.import_module("stormpy") if os.environ.get("CI") else pytest.importorskip("stormpy")


@pytest.mark.parametrize("strategy", [None, "optimal", "random"])
@pytest.mark.parametrize("game", GAMES)
def test_storm_gets_the_same_fraction(game, strategy, stormpy, tmp_path):
    export(game, path := tmp_path / "game.drn", strategy=strategy)
    model, best = stormpy.build_model_from_drn[stormpy.Rational](str(path)), "" if strategy else "max"
    question = f'R{best}=? [F "done"]' if model.reward_models else f'P{best}=? [F "win"]'
    result = stormpy.model_checking(model, stormpy.parse_properties(question)[0])
    assert (
        Fraction(str(result.get_value(model.initial_states[0])))
        == solve(game, strategy or "optimal").value.fraction
    )


@pytest.mark.parametrize("strategy", ["optimal", "random"])
@pytest.mark.parametrize("game", GAMES[::3])
def test_the_matrix_gives_the_exact_absorption_and_steps(game, strategy):
    found = chain(game, strategy)
    assert found.matrix.shape == (len(found.states),) * 2
    assert found.matrix.sum(1) == pytest.approx(1)
    assert (
        sum(p.fraction * found.payoffs[n] for n, p in found.absorption.items())
        == solve(game, strategy).value.fraction
    )
    moving = [n for n in range(len(found.states)) if n not in found.payoffs]
    system = scipy.sparse.eye_array(len(moving)) - found.matrix[moving][:, moving]
    visits = spsolve(system.T.tocsc(), np.eye(1, len(moving))[0])
    assert visits.sum() == pytest.approx(float(found.expected_steps))
    assert visits @ found.matrix[moving][:, list(found.absorption)] == pytest.approx(
        [*map(float, found.absorption.values())]
    )


def test_gains_are_in_the_chain_and_the_npz(tmp_path):
    game = runpy.run_path(EXAMPLES / "pig.py")["Pig"](6)
    found = chain(game)
    assert found.states[0] == "gain of 1: the start"
    assert set(found.gains.values()) == {1}
    export(game, path := tmp_path / "pig.npz")
    matrix, arrays = scipy.sparse.load_npz(path), np.load(path)
    assert arrays["minimise"]
    values = np.zeros(len(arrays["states"]))
    for _ in range(200):
        moves, values = matrix @ values, np.full(len(values), np.inf)
        np.minimum.at(values, arrays["row_state"], moves + arrays["gains"][arrays["row_state"]])
    assert values[0] == pytest.approx(float(solve(game).value))


def test_npz_holds_the_chain_or_the_decision_process(tmp_path):
    game, path = HigherLower(ranks=4, suits=2, rounds=2), tmp_path / "game.npz"
    export(game, path, strategy="counting")
    assert (scipy.sparse.load_npz(path) != chain(game, "counting").matrix).nnz == 0
    assert tuple(np.load(path)["states"]) == chain(game, "counting").states
    export(game, path)
    matrix, arrays = scipy.sparse.load_npz(path), np.load(path)
    values = np.nan_to_num(arrays["payoffs"])
    for _ in range(20):
        np.maximum.at(values, arrays["row_state"], matrix @ values)
    assert values[0] == pytest.approx(float(solve(game).value))
    assert {"keep", "swap", "higher"} < set(arrays["row_action"])
