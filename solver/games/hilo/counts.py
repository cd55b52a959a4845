"""The states of higher or lower in which a call is due, counted by generating functions (docs/states.md).

Let x mark a card that is gone. A rank with cards left is P = 1 + x + ... + x^(suits − 1), and so is the rank
showing; a spent rank is x^suits. With j of the other ranks spent and k left, the decks are

    P × P^k × x^(suits × j)

and each stage of reduction differs only in how many ways it places the card showing among those ranks.
"""

from collections.abc import Iterable, Iterator
from functools import cache, partial
from itertools import accumulate, islice
from math import comb, log10
from typing import NamedTuple

from solver.base.errors import TooLargeError
from solver.games.hilo.rules import HigherLower

MOST_CARDS = 2_000  # turned in one game
MOST_DIGITS = 2_000
MOST_LANES = 200_000


class Stages(NamedTuple):
    """A number of states at each stage of reduction."""

    positions: int
    squeezed: int
    mirrored: int
    non_degenerate: int


def total(parts: Iterable[Stages]) -> Stages:
    return Stages(*map(sum, zip(Stages(0, 0, 0, 0), *parts, strict=True)))


def swaps(game: HigherLower, call: int) -> int:
    """The swaps offered up to and including the one before this call."""
    return sum(before <= call for before in game.swap_before)


def all_reachable(game: HigherLower) -> bool:
    """Whether some game reaches every state counted. Pushes and later swaps fix where a tie must fall."""
    if game.replace != "none" or game.suits == 1:
        return True
    ties_are_free = game.ties == "win" and game.lives == 1 and game.goal == "win"
    return game.ties != "push" and (ties_are_free or swaps(game, game.last_call) == swaps(game, 1))


def states_by_round(game: HigherLower) -> list[Stages]:
    """The states in which each call is due. Lives and score are part of a state."""
    _refuse_if_large(game)
    if game.replace != "none":
        ranks = game.ranks
        each = Stages(ranks, ranks, (ranks + 1) // 2, (ranks - 1) // 2)
        return [total([each] * len(_wrong_calls(game, made))) for made in range(game.last_call)]
    series = cache(partial(_series, game))
    return [
        total(series(min(gone + ties, 2 * game.suits))[gone] for gone, ties in _lanes(game, made))
        for made in range(game.last_call)
    ]


def _refuse_if_large(game: HigherLower) -> None:
    replaced = game.replace != "none"
    turned = game.last_call + 1 if replaced else game.most_turned or 0
    most = MOST_CARDS if replaced or game.suits <= 250 else MOST_CARDS // 4  # each cut of P is a series
    if turned > most:
        raise TooLargeError(
            f"states can be counted only if a game turns at most {most:,} cards; try fewer --rounds"
        )
    digits = log10(game.ranks) * (1 if replaced else turned)
    if digits > MOST_DIGITS and game.ranks > MOST_DIGITS / log10(game.suits + 1):
        raise TooLargeError(f"states stops where counts may pass {MOST_DIGITS:,} digits; try fewer --rounds")
    if replaced:
        return
    lanes = (lane for made in range(game.last_call) for lane in _lanes(game, made))
    if next(islice(lanes, MOST_LANES, None), None):
        raise TooLargeError(
            f"states counts at most {MOST_LANES:,} mixes of round, cards gone and wrong calls; "
            "try fewer --rounds"
        )


def _wrong_calls(game: HigherLower, made: int) -> range:
    return range(made + 1 if game.goal == "score" else min(made + 1, game.lives))


def _lanes(game: HigherLower, made: int) -> Iterator[tuple[int, int]]:
    """After `made` calls, each number of cards gone, with the most ties that can have been among them."""
    most = made + swaps(game, made + 1)
    if game.ties == "push":
        most = (most + 1) * game.suits - 1
    for gone in range(made, min(most, game.cards - 2) + 1):
        for wrong in _wrong_calls(game, made):
            yield gone, gone - made + {"lose": wrong, "win": made - wrong, "push": 0}[game.ties]


def _series(game: HigherLower, room: int) -> list[Stages]:
    """The states by cards gone, where `room` is the cards gone plus the ties allowed.

    A rank that holds more than half the room cannot have been kept apart from itself, so P is cut short.
    """
    suits, others = game.suits, game.ranks - 1
    length = min((game.most_turned or 0) - 1, room + 1 if room < 2 * suits else game.cards)
    own, other = min(suits - 1, room // 2), min(suits, (room + 1) // 2)
    ways = [[0] * length for _ in range(5)]
    positions, squeezed, inner, symmetric, inner_symmetric = ways  # inner: with cards on both sides
    most_spent = min(others, (length - 1) // suits) if other == suits else 0
    for spent in range(most_spent + 1):
        left, start, most = others - spent, spent * suits, min(other, suits - 1)
        arrangements = game.ranks * comb(others, spent)
        for gone, decks in enumerate(_power(most, left, length - start), start):
            positions[gone] += arrangements * decks
            squeezed[gone] += (left + 1) * decks
            inner[gone] += max(left - 1, 0) * decks
        if left % 2 == 0:  # a state that is its own mirror image is fixed by one half
            for half, decks in enumerate(_power(most, left // 2, (length - start + 1) // 2)):
                symmetric[start + 2 * half] += decks
                inner_symmetric[start + 2 * half] += decks if left else 0
    return [_merged(*counts) for counts in zip(*(_times_rank(series, own) for series in ways), strict=True)]


def _merged(positions: int, squeezed: int, inner: int, symmetric: int, inner_symmetric: int) -> Stages:
    """By Burnside's lemma, merging mirror images leaves the mean of all states and the symmetric ones."""
    return Stages(positions, squeezed, (squeezed + symmetric) // 2, (inner + inner_symmetric) // 2)


def _power(most: int, k: int, length: int) -> list[int]:
    """The first coefficients of f = (1 + x + ... + x^most)^k, by the recurrence that f'/f gives."""
    a = most + 1
    f = [1]
    for n in range(min(length - 1, k * most)):
        near, far = (f[i] if i >= 0 else 0 for i in (n + 1 - a, n - a))
        f.append(((n + k) * f[n] + (n + 1 - a - k * a) * near + (k * most - n + a) * far) // (n + 1))
    return f


def _times_rank(series: list[int], most: int) -> list[int]:
    """A series times 1 + x + ... + x^most."""
    sums = [0, *accumulate(series)]
    return [sums[n + 1] - sums[max(n - most, 0)] for n in range(len(series))]
