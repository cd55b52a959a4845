"""Why Yakelin is worth what it is (docs/method.md), and the short solver that a reader can check it with."""

import subprocess
import sys
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import pytest

from solver import Decision, Draw, End, Gain, Yakelin, solve, solve_all, symmetric

SHORT_SOLVER = Path(__file__).parents[2] / "examples" / "confirm_yakelin.py"


@dataclass(frozen=True)
class NeverRight:
    """Yakelin in which the named card never comes up. The payoff is the number of cards turned."""

    game: Yakelin

    def start(self):
        return self.game.start()

    def reduce(self, at):
        return self.game.reduce(at)

    def step(self, at):
        step = self.game.step(at)
        if isinstance(step, Decision):
            return step
        if isinstance(step, End):
            assert step.payoff == 0
            return step
        others = {card: (n, Gain(1, then)) for card, (n, then) in step.cards.items() if card != str(at.last)}
        return Draw(others) if others else End(1)  # the last card has nowhere to hide


def mean_length(game, name):
    if name == "optimal":
        return solve(NeverRight(game)).value
    return solve(NeverRight(game), symmetric(lambda _, at: game.strategies[name](game, at))).value


@pytest.mark.parametrize("name", [*Yakelin().strategies, "optimal"])
@pytest.mark.parametrize(
    "rules",
    [{"table": 2}, {"table": 9}, {"table": 3, "capped": True}, {"table": 2, "allow_repeat": True}],
    ids=str,
)
def test_the_chance_to_win_is_the_mean_length_over_the_cards(name, rules):
    game = Yakelin(ranks=3, suits=3, **rules)
    assert solve(game, name, exact=True).value == mean_length(game, name) / 9


def test_the_deck_worked_by_hand():
    game = Yakelin(suits=2, ranks=3, table=1)
    assert mean_length(game, "optimal") == 6 * solve(game).value == Fraction(157, 60)


@pytest.mark.parametrize(("suits", "ranks"), [(1, 3), (2, 3), (4, 2), (3, 4), (4, 4)])
def test_the_short_solver_agrees(suits, ranks):
    isolated = [sys.executable, "-I", "-S"]  # with nothing but the standard library
    out = subprocess.check_output([*isolated, SHORT_SOLVER, str(suits), str(ranks)], text=True)
    games = [Yakelin(suits=suits, ranks=ranks, table=table) for table in range(1, suits * ranks + 1)]
    assert [Fraction(line.split()[-1]) for line in out.splitlines()] == [s.value for s in solve_all(games)]
