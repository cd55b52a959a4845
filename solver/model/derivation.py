"""What the closed forms of both games share."""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, NamedTuple

Expression = Any  # of sympy, which is imported only when a formula is asked for


class Derivation(NamedTuple):
    """A value in closed form. Where the variable is n, at least `start`, it is `cases[n % len(cases)]`."""

    cases: tuple[Expression, ...]
    start: int
    proof: str
    condition: str = ""  # the range in both suits and ranks, if the formula has both


def symbol(variable: str) -> Expression:
    """s for suits, and r for ranks."""
    import sympy

    return sympy.Symbol(variable[0])


def evaluate(expression: Expression, suits: int, ranks: int) -> Fraction:
    value = expression.subs({symbol("suits"): suits, symbol("ranks"): ranks})
    return Fraction(int(value.p), int(value.q))


def widened(start: int, least: int, holds: Callable[[int], bool]) -> int:
    """Move the start of a proven range down towards `least`, a dozen steps at most, while `holds` agrees."""
    floor = max(least, start - 12)
    while start > floor and holds(start - 1):
        start -= 1
    return start
