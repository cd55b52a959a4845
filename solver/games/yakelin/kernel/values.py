"""Yakelin's value by the kernel: as a count of winning deals, as a bounded float, or from residues."""

import math
from collections import deque
from collections.abc import Iterator, Sequence
from fractions import Fraction

from solver.base.number import Number
from solver.games.yakelin.kernel.sweep import Sweep
from solver.model.strategy import Strategy


def optimal_values(sweep: Sweep) -> list[Number]:
    """The value of each top lane. Every first guess is alike, so the first slot serves."""
    ((n, rows),) = deque(sweep.best(), maxlen=1)
    deals = (sweep.deals(rows, 0, lane) for lane in range(len(sweep.lanes[n])))
    return [Number.exact(Fraction(count, math.factorial(n))) for count in deals]


def strategy_values(sweep: Sweep, strategy: Strategy, exact: bool) -> list[Number]:
    floats, denominator = sweep.mean(strategy, sweep.walk("Solving"))
    roundings = sum(sweep.most_guesses + n + 8 for n in range(1, sweep.top + 1))
    bounded = [Number.rounded(value, roundings) for value in floats]
    if not exact:
        return bounded
    fractions = _fractions(sweep, strategy, denominator)
    if any(
        abs(fraction - near.centre) > near.error for fraction, near in zip(fractions, bounded, strict=True)
    ):
        raise AssertionError("a fraction lies outside its float's error bound")
    return [Number.exact(fraction) for fraction in fractions]


def _fractions(sweep: Sweep, strategy: Strategy, denominator: int) -> Sequence[Fraction]:
    """Solve once for each of enough primes, and join the numerators by the Chinese remainder theorem."""
    primes: list[int] = []
    candidates = _primes_below(2 * math.isqrt(2**52 // max(sweep.most_guesses, 4)))  # sums stay whole
    while math.prod(primes) <= denominator:
        primes.append(next(candidates))
    walk, modulus = sweep.walk("Solving exactly", passes=len(primes)), math.prod(primes)
    numerators = [0] * len(sweep.lanes[sweep.top])
    for prime in primes:
        others = modulus // prime
        share = others * pow(others, -1, prime) * denominator
        residues = sweep.mean(strategy, walk, prime)[0]
        numerators = [
            (total + int(r) * share) % modulus for total, r in zip(numerators, residues, strict=True)
        ]
    return [Fraction(numerator, denominator) for numerator in numerators]


def _primes_below(limit: int) -> Iterator[int]:
    """Trial division takes less time than importing sympy."""
    odd = range(limit - 1 | 1, 2, -2)
    return (n for n in odd if all(n % d for d in range(3, math.isqrt(n) + 1, 2)))
