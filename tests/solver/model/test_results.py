"""What every result promises: it cannot be changed, and it can be copied and kept in a set."""

import pickle

import pytest

import montecarlo
import solver

QUESTIONS = {
    "solve": solver.solve,
    "compare": lambda game: solver.Comparison(solver.solve_all(game, ["optimal", "random"])),
    "stats": solver.stats,
    "best_play": solver.best_play,
    "mistakes": lambda game: solver.mistakes(game, "random"),
    "advise": lambda game: solver.advise(game, "2" if game.name == "hilo" else ()),
    "states": solver.states,
    "simulate": lambda game: montecarlo.simulate(game, "random", games=10, seed=1),
    "check": lambda game: montecarlo.check(game, "random", wins=1, games=3),
}
GAMES = [solver.HigherLower(ranks=3, suits=2, rounds=2), solver.Yakelin(ranks=3, suits=2, table=2)]


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
@pytest.mark.parametrize("question", QUESTIONS)
def test_a_result_is_a_value(game, question):
    result = QUESTIONS[question](game)
    assert len({result, pickle.loads(pickle.dumps(result))}) == 1


def test_its_mappings_are_frozen_too():
    endings = QUESTIONS["simulate"](GAMES[0]).endings
    with pytest.raises(TypeError, match="cannot be changed"):
        endings["win"] = 10


def test_the_decision_process_has_no_strategy(tmp_path):
    assert "strategy" not in solver.export(GAMES[0], tmp_path / "game.drn").to_json()
