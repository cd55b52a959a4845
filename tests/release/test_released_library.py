"""The released names, signatures and members of results still stand. `released.py` has their source."""

from fractions import Fraction

import pytest
from released import PACKAGES, evaluate, keeps_parameters, parameters, recording

from solver import HigherLower, solve

LIBRARY = recording("library")


@pytest.mark.parametrize("package", PACKAGES)
def test_names(package):
    assert set(LIBRARY["names"][package]) <= set(PACKAGES[package].__all__)


@pytest.mark.parametrize("name", LIBRARY["bases"])
def test_bases_of_errors(name):
    assert [base for base in LIBRARY["bases"][name] if not issubclass(evaluate(name), evaluate(base))] == []


@pytest.mark.parametrize("name", LIBRARY["parameters"])
def test_parameters(name):
    old, new = LIBRARY["parameters"][name], parameters(evaluate(name))
    assert keeps_parameters(old, new), f"were {old}, and are {new}"


@pytest.mark.parametrize("expression", LIBRARY["members"])
def test_members(expression, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    value = evaluate(expression)
    assert [name for name in LIBRARY["members"][expression].split() if not hasattr(value, name)] == []


def test_options():
    options = {"jobs": 1, "max_memory": "1GB", "max_states": 100_000, "cache": False}
    found = solve(HigherLower(ranks=2, suits=1, rounds=1), progress=lambda task, done, total: None, **options)
    assert found.value.fraction == Fraction(1)


@pytest.mark.parametrize(
    ("new", "kept"),
    [
        (lambda a, b=1, *, c=2, **options: 0, True),
        (lambda a, b=1, d=0, *, e=0, c=2, **options: 0, True),
        (lambda a, d=0, b=1, *, c=2, **options: 0, False),
        (lambda a, b=1, *, c=2, d, **options: 0, False),
        (lambda a, b=2, *, c=2, **options: 0, False),
        (lambda a, *, b=1, c=2, **options: 0, False),
        (lambda a, /, b=1, *, c=2, **options: 0, False),
        (lambda a, b=1, *, c=2: 0, False),
    ],
)
def test_a_signature_may_only_grow(new, kept):
    assert keeps_parameters(["a", "b=1", "*, c=2", "**options"], parameters(new)) == kept
