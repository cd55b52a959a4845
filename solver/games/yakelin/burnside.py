"""Yakelin's decks up to renaming suits and ranks, counted by Burnside's lemma (docs/states.md).

A deck is a grid of bits, with the shorter side as its rows. Forgetting the order of the columns leaves a
multiset of them. With x marking an unseen card, a permutation of the rows fixes h(k) multisets of k columns:

    k h(k) = Σ p(j) h(k − j),    p(j) = Π over its cycles a of (1 + x^lcm(a, j))^gcd(a, j)

The number of decks is the mean of h(columns) over all permutations of the rows.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice
from math import factorial, gcd, isqrt, lcm, prod

Cycles = tuple[int, ...]  # the lengths of a permutation's cycles


def decks_by_layer(suits: int, ranks: int) -> list[int]:
    """The number of decks with 0, 1, ... suits × ranks unseen cards, up to renaming suits and ranks."""
    return _by_layer(_decks, suits, ranks)


def guesses_by_layer(suits: int, ranks: int, guess_seen: bool) -> list[int]:
    """The number of pairs of a deck and a guess, up to renaming suits and ranks."""
    return _by_layer(partial(_guesses, guess_seen=guess_seen), suits, ranks)


def slots_by_layer(suits: int, ranks: int, guess_seen: bool) -> list[int]:
    """The kernel's slots: over all decks, the pairs of a distinct column and a row that may be named."""
    return _by_layer(partial(_slots, guess_seen=guess_seen), suits, ranks)


def decks(suits: int, ranks: int) -> int:
    return _decks(min(suits, ranks), max(suits, ranks), 0)


def guesses(suits: int, ranks: int, guess_seen: bool) -> int:
    return _guesses(min(suits, ranks), max(suits, ranks), 0, guess_seen)


def longest_side(shorter: int) -> int:
    """The longest grid that is quick to count: the work is its side squared, for each cycle type."""
    types = sum(1 for _ in islice(_partitions(shorter, shorter), 10**4)) if shorter < 100 else 10**4
    return isqrt(5_000_000 // max(types, 5))


def _by_layer(series: Callable[[int, int, int], int], suits: int, ranks: int) -> list[int]:
    rows, columns = sorted((suits, ranks))
    # At a power of two above every coefficient, a polynomial's digits are its coefficients.
    width = series(rows, columns, 0).bit_length()
    packed = series(rows, columns, width)
    return [packed >> (width * unseen) & ((1 << width) - 1) for unseen in range(suits * ranks + 1)]


def _decks(rows: int, columns: int, width: int) -> int:
    """The generating function of the decks, at x = 2^width."""
    fixed = (count * _multisets(cycles, columns, width)[-1] for cycles, count in _cycle_types(rows))
    return sum(fixed) // factorial(rows)


def _guesses(rows: int, columns: int, width: int, guess_seen: bool) -> int:
    """Put the guess in the first row and column, and permute only the others."""
    fixed = (
        count * prod(1 + (1 << width * a) for a in cycles) * _multisets((*cycles, 1), columns - 1, width)[-1]
        for cycles, count in _cycle_types(rows - 1)
    )
    return ((1 << width) + guess_seen) * sum(fixed) // factorial(rows - 1)


def _slots(rows: int, columns: int, width: int, guess_seen: bool) -> int:
    """A fixed deck that holds a column holds the column's whole orbit, and any fixed deck besides."""
    total = 0
    for cycles, count in _cycle_types(rows):
        h = _multisets(cycles, columns, width)
        for period, sizes in _columns_by_period(cycles, columns).items():
            orbits = (
                n * (rows if guess_seen else size) << width * size * period for size, n in sizes.items()
            )
            total += count * sum(orbits) * h[columns - period]
    return total // factorial(rows)


def _columns_by_period(cycles: Cycles, longest: int) -> dict[int, Counter[int]]:
    """By the length of their orbit under a permutation of the rows, the number of columns of each size."""
    exact: dict[int, Counter[int]] = {}
    for period in (j for j in range(1, longest + 1) if lcm(*cycles) % j == 0):
        sizes = Counter({0: 1})
        for a in cycles:
            for _ in range(gcd(a, period)):
                sizes += Counter({size + a // gcd(a, period): n for size, n in sizes.items()})
        exact[period] = sizes - sum((exact[j] for j in exact if period % j == 0), Counter[int]())
    return exact


def _multisets(cycles: Cycles, columns: int, width: int) -> list[int]:
    """h(0) to h(columns) at x = 2^width, for a permutation of the rows with these cycles."""
    if 2 ** sum(cycles) < columns:
        return _multisets_by_orbit(cycles, columns, width)
    p = [prod((1 + (1 << width * lcm(a, j))) ** gcd(a, j) for a in cycles) for j in range(1, columns + 1)]
    h = [1]
    for k in range(1, columns + 1):
        h.append(sum(map(int.__mul__, p, reversed(h))) // k)
    return h


def _multisets_by_orbit(cycles: Cycles, columns: int, width: int) -> list[int]:
    """The same with no long multiplication, for few rows: a fixed multiset is made of whole orbits."""
    h = [1] + [0] * columns
    for period, sizes in _columns_by_period(cycles, columns).items():
        for size, count in sizes.items():
            for _ in range(count // period):
                for k in range(period, columns + 1):
                    h[k] += h[k - period] << width * size * period
    return h


def _cycle_types(size: int) -> Iterator[tuple[Cycles, int]]:
    """Each cycle type of the permutations of `size` things, and how many have it."""
    for cycles in _partitions(size, size):
        symmetries = prod(length**count * factorial(count) for length, count in Counter(cycles).items())
        yield cycles, factorial(size) // symmetries


def _partitions(total: int, largest: int) -> Iterator[Cycles]:
    if total == 0:
        yield ()
    for first in range(min(total, largest), 0, -1):
        for rest in _partitions(total - first, first):
            yield first, *rest
