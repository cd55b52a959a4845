"""Refusing at once what is too large, by bounds that are cheap to work out."""

import math
from bisect import bisect_right
from dataclasses import replace
from itertools import accumulate

from solver.base.errors import TooLargeError
from solver.base.settings import Settings
from solver.games.hilo.kernel.lanes import Lanes
from solver.games.hilo.kernel.plan import INSTEAD, Plan, Play, opening
from solver.games.hilo.rules import HigherLower
from solver.games.multisets import multisets
from solver.model.game import title_of

MOST_TURNED = 5000  # by a game that is swept
MOST_OPENINGS = 300_000  # valued in the search for a rule for the pocket


def openings(game: HigherLower) -> int:
    """The ways in which the cards before the first call can fall."""
    return game.ranks**2 if 1 in game.swap_before else game.ranks


def refuse_huge_opening(game: HigherLower, settings: Settings) -> None:
    positions = openings(game) * (3 if game.aces == "choose" else 1)
    settings.require(positions * (8 * game.ranks + 400), title_of(game), INSTEAD, at_least=True)


def refuse_huge_sweep(game: HigherLower, settings: Settings) -> None:
    """So that nothing huge is even counted."""
    turned = min(game.last_call * (game.suits if game.ties == "push" else 1), game.cards - 1)
    if game.suits > 1:
        for touched in range(1, min(game.ranks, game.last_call, 64) + 1):
            decks = math.comb(game.ranks, touched) * min(game.suits - 1, (turned - 1) // touched) ** touched
            settings.require(decks // turned * 4 * game.ranks, title_of(game), INSTEAD, at_least=True)
    if turned + game.jokers > MOST_TURNED:
        limit = f"can turn more than {MOST_TURNED:,} cards, the solver's limit"
        raise TooLargeError(f"{title_of(game)} {limit}; try {INSTEAD}")


def refuse_huge_deck_sweep(game: HigherLower, settings: Settings) -> None:
    """It has at least the kernel's states for each number of jokers, with a deck and a value for each."""
    size = 16 * positions(game, settings) * (game.jokers + 1)
    settings.require(size, title_of(game), INSTEAD, at_least=True)


def refuse_huge_listing(game: HigherLower, settings: Settings) -> None:
    """The general engine holds every state, with a fraction that grows longer with each card to come."""
    depth, rounds = game.last_call, game.last_call
    scores = rounds if game.goal == "score" else min(game.lives, rounds)
    states = rounds * (scores + 1)  # a decision and a draw for each round, and half the lives or scores
    if game.replace != "none":
        states *= (game.ranks + 1) // 2  # cards showing, less mirror images
    elif game.ties == "push":  # each of the first two ranks may be pushed any number of times
        depth = max(depth, game.suits)
        states = max(states, game.suits ** min(rounds, 2) // 2)
    if game.jokers:  # any number may be set aside before the first card
        depth += game.jokers
        states = max(states, game.jokers * game.ranks)
    refuse_states(game, settings, states)
    denominator = game.ranks if game.replace == "all" else game.cards - 1  # of one card's chance
    settings.require(int(states * depth * math.log2(denominator) / 8), title_of(game), INSTEAD)


def least_random_states(game: HigherLower) -> int:
    """Those that `random` meets without a tie, or with ties that are only pushed."""
    before = [0, *accumulate(_orderless_states(game))]
    states, offers = 0, sorted(game.swap_before)
    for calls in range(1, min(game.last_call, len(before) - 2)):
        most_turned = calls + 1 + bisect_right(offers, calls + 1)
        if game.ties == "push" and calls + 1 >= game.ranks:  # enough calls to meet every rank
            most_turned = game.cards
        scores = calls + 1 if game.goal == "score" else min(calls + 1, game.lives)
        states += scores * (before[min(most_turned + 1, len(before) - 1)] - before[calls + 1])
    return states * (game.jokers + 1)  # any number may be set aside before the first card


def _orderless_states(game: HigherLower) -> list[int]:
    """By cards turned. Each deck and card showing has a decision, and a draw for each of the two calls."""
    length = min(game.ranks * game.suits, game.most_turned or 0, MOST_TURNED)
    most = min(game.suits, length // 3, max(MOST_TURNED // game.ranks, 50))  # so that it is quick
    others = [3 * decks for decks in multisets(game.ranks - 1, most, length)]
    # The two draws may be mirror images, but only if the other ranks that are left pair off.
    pairs, odd = divmod(game.ranks - 1, 2)
    if not odd or most == game.suits:  # the odd one must be spent
        paired = multisets(pairs, most, length)
        for gone, decks in zip(range(odd * game.suits, length, 2), paired, strict=False):
            others[gone] -= decks
    before = [0, *accumulate(others)]
    # From 2 × `most` cards on, they can always come in an order with no tie.
    return [before[n] - before[n - most] if n >= 2 * most else 0 for n in range(length)]


def refuse_states(game: HigherLower, settings: Settings, states: int) -> None:
    if states > settings.max_states:
        limit = f"more than {settings.max_states:,} states, the limit of the general engine (--max-states)"
        raise TooLargeError(f"{title_of(game)} has {limit}; try {INSTEAD}")


def refuse_huge_summary(game: HigherLower) -> None:
    if (count := openings(game) * (game.ranks + 1)) > MOST_OPENINGS:
        raise TooLargeError(
            f"policy would value {count:,} openings of {title_of(game)}, and its limit is {MOST_OPENINGS:,}; "
            "try fewer --ranks, --swap-before none, or advise"
        )


def positions(game: HigherLower, settings: Settings) -> int:
    """About how many reduced positions call for a decision, without replacement."""
    rounds = min(game.last_call, game.ranks * game.suits - 1)
    plain = replace(game, jokers=0, prizes=(), rounds=rounds)
    refuse_huge_sweep(game, settings)
    plan = Plan(Lanes(plain), opening(plain), Play.of_style(plain), settings)
    return sum(map(plan.states, plan.lanes))
