"""Every closed form against the solver: at the edge of its range, and beyond the decks that fixed it."""

import json
from dataclasses import replace
from fractions import Fraction
from itertools import product
from pathlib import Path

import pytest
import sympy
from mixes import hilo_mix

from solver import HigherLower, Yakelin, formula, solve
from solver.base.errors import NoFormulaError, RulesError, TooLargeError
from solver.games.hilo.formula import _never_negative_from
from solver.model.derivation import evaluate

STRATEGIES = ("random", "simple", "counting", "optimal")
NO_SWAP = {"swap_before": ()}
NO_REWARDS = {"suit_reward": 0, "rank_reward": 0}


def assert_holds(found, *steps):
    for size in (found.valid_from + step for step in steps):
        game = replace(found.game, **{found.variable: size})
        assert found.at(size) == solve(game, found.strategy, exact=True, cache=False).value, size


def some_hilo(seed):
    """A mix of the rules that has a formula in suits, and a quick one."""
    game = hilo_mix(seed)
    ties = "win" if game.ties == "push" else game.ties
    return replace(game, rounds=min(game.last_call, 1 + seed % 3), ties=ties)


@pytest.mark.parametrize("seed", range(40))
def test_hilo_in_suits(seed):
    game, strategy = some_hilo(seed), STRATEGIES[seed % 4]
    assert_holds(formula(game, strategy, cache=False), 0, 1, 2, 30)


@pytest.mark.parametrize("strategy", ["counting", "optimal"])
def test_the_range_in_suits_is_the_widest_possible(strategy):
    game = HigherLower(ranks=4, rounds=5)
    found = formula(game, strategy, cache=False)
    assert_holds(found, 0)
    below = found.valid_from - 1
    assert evaluate(found.expression, below, 4) != solve(replace(game, suits=below), strategy).value.fraction
    with pytest.raises(RulesError, match=f"--suits {found.valid_from} or more"):
        found.at(below)


@pytest.mark.parametrize("strategy", ["random", "simple", "optimal"])
def test_the_infinite_deck_is_drawing_with_replacement(strategy):
    game = HigherLower(ranks=5, rounds=2)
    assert formula(game, strategy).limit == solve(replace(game, replace="all"), strategy).value


def test_pushes_have_a_formula_when_the_suits_do_not_matter():
    assert_holds(formula(HigherLower(ranks=4, ties="push", replace="all")), 0, 6)


@pytest.mark.parametrize(
    ("polynomial", "start", "first"),
    [
        ([], 1, 1),
        ([1, -7], 1, 7),
        ([1, -7], 9, 9),
        ([2, -15], 1, 8),
        ([1, -110, 1000], 1, 100),
        ([4, -36, 81], 1, 1),
    ],
)
def test_the_last_change_of_sign_is_found(polynomial, start, first):
    assert _never_negative_from(polynomial, start) == first


@pytest.mark.parametrize(
    ("strategy", "rules"),
    [
        ("random", {"rounds": 2}),
        ("simple", {"rounds": 2, "suits": 2, "ties": "win"}),
        ("counting", {"rounds": 3, "suits": 1, **NO_SWAP}),
        ("counting", {"rounds": 2, "goal": "score", "swap_before": 2}),
        ("optimal", {"rounds": 1, "goal": "score", **NO_SWAP}),
        ("optimal", {"rounds": 2, **NO_SWAP}),
        ("optimal", {"rounds": 2, "suits": 1, **NO_SWAP}),
        ("optimal", {"rounds": 2, "ties": "win", **NO_SWAP}),
        ("optimal", {"rounds": 2, "lives": 2, "aces": "high", **NO_SWAP}),
        ("optimal", {"rounds": 3, "replace": "previous", **NO_SWAP}),
    ],
    ids=str,
)
def test_hilo_in_ranks(strategy, rules):
    assert_holds(formula(HigherLower(**rules), strategy, "ranks", cache=False), 0, 1, 2, 14, 15)


def test_one_call_in_ranks_by_hand():
    # With one suit and r even, the larger sides hold r/2, ..., r − 1 cards, each twice: r(3r − 2)/4 in all.
    found = formula(HigherLower(suits=1, rounds=1, aces="low", **NO_SWAP), variable="ranks")
    assert found.at(10**6).fraction == Fraction(3 * 10**6 - 2, 4 * (10**6 - 1))
    assert found.limit.fraction == Fraction(3, 4)


@pytest.mark.parametrize("variable", ["suits", "ranks"])
@pytest.mark.parametrize(
    "rules",
    [
        {"allow_repeat": True, **NO_REWARDS},
        NO_REWARDS,
        {"guess_seen": True, **NO_REWARDS},
        {"table": 1, "capped": True},
    ],
    ids=str,
)
def test_yakelin_when_the_table_never_gains(rules, variable):
    for strategy in ("random", "optimal"):
        found = formula(Yakelin(**{"ranks": 3, "suits": 3, "table": 3, **rules}), strategy, variable)
        assert_holds(found, 0, 1)
        assert found.limit.fraction == 0


@pytest.mark.parametrize(("variable", "other"), [("suits", "ranks"), ("ranks", "suits")])
def test_yakelin_with_one_rank_or_one_suit(variable, other):
    for table, reward, repeat, capped in product((1, 2), (0, 1), (False, True), (False, True)):
        rules = {"suit_reward": reward, "rank_reward": 1 - reward, "allow_repeat": repeat, "capped": capped}
        assert_holds(formula(Yakelin(table=table, **{other: 1}, **rules), variable=variable), 0, 3)


def test_text_latex_and_json():
    found = formula(HigherLower(rounds=1, **NO_SWAP), variable="ranks")
    data = json.loads(json.dumps(found.to_json()))
    assert (data["game"], data["strategy"], data["latex"]) == ("hilo", "optimal", found.latex)
    assert r"\begin{cases}" in found.latex
    assert [evaluate(sympy.sympify(data["text"]), 4, r) for r in (8, 9)] == [
        found.at(r).fraction for r in (8, 9)
    ]
    assert "Even r" in str(found)


class Variant(HigherLower):
    pass


@pytest.mark.parametrize(
    ("arguments", "error", "words"),
    [
        ((Yakelin(),), NoFormulaError, "with rewards"),
        ((Variant(),), NoFormulaError, "solve gives"),
        ((HigherLower(), lambda game, at: "higher"), NoFormulaError, "named strategies"),
        ((HigherLower(rounds="all"),), NoFormulaError, "--rounds all"),
        ((HigherLower(ties="push"),), NoFormulaError, "--ties push"),
        ((HigherLower(), "optimal", "ranks"), NoFormulaError, "--swap-before none"),
        ((HigherLower(**NO_SWAP), "optimal", "ranks"), NoFormulaError, "beyond --rounds 2"),
        ((HigherLower(goal="score", **NO_SWAP), "optimal", "ranks"), NoFormulaError, "--aces low"),
        ((HigherLower(), "optimal", "rounds"), RulesError, "suits or ranks"),
        ((HigherLower(ranks=10**6),), TooLargeError, "the limit"),
        ((HigherLower(ranks=10**6, replace="all"),), TooLargeError, "the limit"),
        ((HigherLower(rounds=12), "simple", "ranks"), TooLargeError, "the limit"),
        ((HigherLower(rounds=40),), TooLargeError, "24 cards"),
    ],
)
def test_a_refusal_says_why(arguments, error, words):
    with pytest.raises(error, match=words):
        formula(*arguments)


def test_the_published_game_is_as_the_manual_gives_it():
    found = formula(HigherLower(), cache=False)
    assert found.valid_from == 3
    assert found.at(4).fraction == Fraction(338460931, 1755922350)
    manual = (Path(__file__).parents[3] / "docs" / "formulas.md").read_text(encoding="utf-8")
    assert "".join(found.text.split()) in "".join(manual.split())
    assert str(found.limit.fraction) in manual
