"""Seeded random mixes of all the rules, on decks small enough for brute force."""

import random
from dataclasses import replace
from fractions import Fraction

from solver import Bus, Guess, HigherLower, Yakelin

HILO_STRATEGIES = ("optimal", "random", "simple", "counting", "coin")
YAKELIN_STRATEGIES = ("optimal", "random", "suit-first", "rank-first", "greedy")


def hilo_mix(seed, most_cards=9):
    rng = random.Random(seed)
    ranks = rng.choice([2, 3, 3, 4, 4, 5, 6])
    suits = max(1, most_cards // ranks - (rng.random() < 0.25))
    replace, goal = rng.choice(["none"] * 6 + ["all", "previous"]), rng.choice(["win"] * 3 + ["score"])
    rounds = rng.choice([*range(1, min(6, ranks * suits)), *["all"] * 2 * (replace == "none")])
    return HigherLower(
        ranks=ranks,
        suits=suits,
        rounds=rounds,
        aces=rng.choice(["choose", "choose", "low", "high"]),
        swap_before=rng.choice([(), (1,), (1,), (2,), (1, 3), (1, 2, 4), (5, 7)]),
        ties=rng.choice(["lose", "win", "push"] if replace == "none" else ["lose", "win"]),
        lives=rng.choice([1, 1, 2, 3]) if goal == "win" else 1,
        replace=replace,
        goal=goal,
    )


def wider_hilo_mix(seed, most_cards=8):
    """`hilo_mix`, with at least one of: jokers, same, ties higher, a streak and prizes."""
    rng, game = random.Random(-seed), hilo_mix(seed, most_cards)
    rules = rng.sample(["jokers", "same", "ties", "streak", "prizes"], rng.choice([1, 1, 2, 3]))
    if "jokers" in rules:
        game = replace(
            game, jokers=rng.choice([1, 1, 2]), replace="none", rounds=min(game.last_call, game.cards - 1)
        )
    if "same" in rules:
        game = replace(game, same=True)
    if "ties" in rules:
        game = replace(game, ties="higher")
    if "streak" in rules:
        game = replace(game, goal="streak")
    if "prizes" in rules:
        game = replace(game, goal="win", lives=1, prizes=_prizes(rng, game.last_call))
    return game


def _prizes(rng, calls):
    return tuple(Fraction(rng.randint(0, 3 * 2**call), rng.choice([1, 1, 2, 3])) for call in range(calls))


def bus_mix(seed):
    rng = random.Random(seed)
    goal = rng.choice(["win", "win", "misses", "cards"])
    return Bus(
        ranks=3 if goal == "win" else 2,
        aces=rng.choice(["high", "low"]),
        ties=rng.choice(["lose", "win", "higher"] if goal == "win" else ["win", "higher"]),
        edges=rng.choice(["lose", "win", "inside"]),
        goal=goal,
        prizes=_prizes(rng, 4) if goal == "win" and rng.random() < 0.5 else (),
    )


def guess_mix(seed):
    rng = random.Random(seed)
    ranks, suits = rng.choice([(1, 2), (2, 2), (3, 2), (4, 2), (2, 4), (1, 6), (2, 3), (5, 1)])
    return Guess(
        ranks=ranks,
        suits=suits,
        by=rng.choice(["rank", "suit"] if suits % 2 else ["rank", "suit", "colour"]),
        rounds=rng.choice(["all", rng.randint(1, ranks * suits)]),
        goal=rng.choice(["most", "fewest", "none"]),
    )


def yakelin_mix(
    seed, shapes=((1, 1), (1, 5), (4, 1), (2, 2), (2, 3), (3, 2), (2, 4), (4, 2), (3, 3), (3, 3))
):
    rng = random.Random(seed)
    suits, ranks = rng.choice(shapes)
    return Yakelin(
        ranks=ranks,
        suits=suits,
        table=rng.randint(1, min(suits * ranks, rng.choice([3, 20]))),
        suit_reward=rng.choice([0, 1, 1, 2, 3]),
        rank_reward=rng.choice([0, 1, 2, 2, 9]),
        allow_repeat=rng.random() < 0.3,
        capped=rng.random() < 0.4,
        guess_seen=rng.random() < 0.3,
    )
