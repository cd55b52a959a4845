"""Nothing is worked out twice: a policy keeps its solve, and the cache keeps answers about our own games."""

import pickle
import subprocess
import sys
from fractions import Fraction

import pytest

from solver import (
    Decision,
    Draw,
    End,
    HigherLower,
    Policy,
    StrategyError,
    Yakelin,
    best_play,
    formula,
    mistakes,
    solve,
    solve_all,
    stats,
)
from solver.base import cache
from solver.engine.route import route_for
from solver.engine.steadiness import Steadiness
from solver.games.catalog import GAMES


class Counted:
    """Toss until tails, or stop for the count of heads. It counts the calls for its last state."""

    def __init__(self):
        self.listings = 0

    def start(self):
        return 0

    def step(self, heads):
        if heads == 4:
            self.listings += 1
            return End(64)
        return Decision({"toss": Draw({"h": (1, heads + 1), "t": (1, End(0))}), "stop": End(heads)})


@pytest.fixture(autouse=True)
def each_state_is_asked_once(monkeypatch):
    monkeypatch.setattr(Steadiness, "note", lambda *_: None)


@pytest.mark.parametrize("solved", [Policy, solve, lambda game: solve(game).policy])
def test_questions_share_one_solve(solved):
    once = solved(game := Counted())
    assert stats(once).payoff.mean == best_play(once).value == 4
    assert mistakes(once, lambda game, heads: "stop").gap == 4
    assert stats(game, once if isinstance(once, Policy) else once.policy) == stats(once)
    assert game.listings == 1


def test_a_kept_solve_is_silent_and_is_left_behind_by_pickling():
    class Long(Counted):
        def step(self, n):
            return End(0) if n % 10_000 == 9_999 else Decision({"on": n + 1})

    reports = []
    solution = solve(Long(), progress=lambda *report: reports.append(report))
    assert reports
    reports.clear()
    assert solution.policy.best(10_000) == ("on",)
    assert not reports
    copy = pickle.loads(pickle.dumps(solve(game := Counted())))
    assert (copy.policy.best(0), game.listings, copy.game.listings) == (("toss",), 1, 2)


def test_a_range_keeps_no_states():
    first, _ = solve_all([game := Counted(), Counted()])
    assert (first.policy.best(0), game.listings) == (("toss",), 2)


def test_stats_never_pass_off_optimal_play_as_a_solutions_strategy():
    with pytest.raises(StrategyError, match="this solution is of random"):
        stats(solve(Counted(), "random"))


SMALL = [HigherLower(3, 2, 2), Yakelin(3, 2, 2), GAMES["bus"](ranks=3), GAMES["guess"](ranks=2, suits=2)]


@pytest.mark.parametrize("game", SMALL, ids=lambda game: game.name)
def test_a_second_answer_comes_from_the_cache(game, monkeypatch):
    def ask(**options):
        found = [stats(game, **options), stats(game, "random", **options)]
        found += [best_play(game, top=top, **options) for top in (1, 2)]
        return found + [mistakes(game, "random", top=top, **options) for top in (1, 2)]

    ask(cache=False)
    assert not cache.entries()
    first = ask()
    assert [len(each.mistakes) for each in first[-2:]] == [1, 2]
    assert first[0] != first[1]
    monkeypatch.setattr(type(route_for(game)), "engine", None)
    second = ask()
    assert second == first
    assert list(map(str, second)) == list(map(str, first))
    with pytest.raises(TypeError):
        ask(cache=False)


def test_nothing_that_depends_on_the_users_code_is_kept():
    stats(Counted())
    stats(Yakelin(2, 2, 2), lambda game, at: game.legal(at)[0])
    assert not cache.entries()


def test_a_cached_answer_imports_nothing_heavy():
    game = HigherLower(4, 2, 2)
    program = f"""
import sys
from solver import *
game = {game!r}
for answer in solve(game), stats(game), best_play(game), mistakes(game, "simple"), formula(game):
    print(answer, answer.to_json())
assert not {{"numba", "sympy", "scipy"}} & set(sys.modules)
print(formula(game).at(4).fraction)
"""
    solve(game), stats(game), best_play(game), mistakes(game, "simple"), formula(game)
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, timeout=120)
    assert done.returncode == 0, done.stderr
    assert Fraction(done.stdout.splitlines()[-1]) == solve(HigherLower(4, 4, 2)).value
