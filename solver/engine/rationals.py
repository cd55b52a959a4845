"""Inside the general engine a fraction is gmpy2's `mpq`, which is some ten times as fast as a `Fraction`."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Any

from gmpy2 import lcm, mpq

Rational = Any  # an mpq
ZERO, ONE = mpq(0), mpq(1)


def as_fraction(value: Rational) -> Fraction:
    return Fraction(int(value.numerator), int(value.denominator))


def common_denominator(values: Iterable[Rational]) -> Any:
    return lcm(1, *{value.denominator for value in values})
