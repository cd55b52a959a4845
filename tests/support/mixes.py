"""Seeded random mixes of all the rules, on decks small enough for brute force."""

import random

from solver import HigherLower, Yakelin

HILO_STRATEGIES = ("optimal", "random", "simple", "counting")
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
