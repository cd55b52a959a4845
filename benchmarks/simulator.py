"""Games a second: `simulate` beside the Python loop that one would write by hand, in one run."""

import argparse
import random
import time
from collections.abc import Callable
from itertools import pairwise

from montecarlo import simulate
from solver import Game, HigherLower, Yakelin
from solver.model.result import Table

RANKS = list(range(1, 14)) * 4
CARDS = [(rank, suit) for rank in range(13) for suit in range(4)]


def simple_hilo() -> bool:
    return all(b > a if a < 7 else b < a for a, b in pairwise(random.sample(RANKS, 6)))


def random_yakelin() -> bool:
    deck, table, rank, suit = random.sample(CARDS, 52), 10, -1, -1
    while table and (legal := [card for card in deck if card[0] != rank and card[1] != suit]):
        rank, suit = random.choice(legal)
        turned = deck.pop()
        if turned == (rank, suit):
            return True
        table = min(table - 1 + (turned[1] == suit) + 2 * (turned[0] == rank), len(deck))
    return False


CASES: list[tuple[Game, str, int, Callable[[], bool] | None]] = [
    (HigherLower(), "simple", 40_000_000, simple_hilo),
    (HigherLower(), "random", 40_000_000, None),
    (HigherLower(), "counting", 40_000_000, None),
    (HigherLower(), "optimal", 40_000_000, None),
    (Yakelin(), "random", 8_000_000, random_yakelin),
    (Yakelin(), "suit-first", 4_000_000, None),
    (Yakelin(), "greedy", 2_000_000, None),
]


def measure(
    game: Game, strategy: str, games: int, loop: Callable[[], bool] | None, jobs: int | None
) -> list[str]:
    simulate(game, strategy, games=1)  # compiles
    result = simulate(game, strategy, games=games, seed=1, jobs=jobs)
    speed = games / result.seconds
    row = [type(game).__name__, strategy, f"{speed:,.0f}"]
    if not loop:
        return [*row, "", ""]
    few, start = max(100, games // 200), time.perf_counter()
    rate = sum(loop() for _ in range(few)) / few
    loop_speed = few / (time.perf_counter() - start)
    if abs(rate - result.estimate) > 3 / few**0.5:
        raise SystemExit(f"the loop wins {rate:.4f} of its games, but the simulator {result.estimate:.4f}")
    return [*row, f"{loop_speed:,.0f}", f"{speed / loop_speed:,.0f}"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, help="threads for the simulator; the loop has one")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of games")
    given = parser.parse_args()
    random.seed(1)
    rows = [measure(game, name, int(n * given.scale), loop, given.jobs) for game, name, n, loop in CASES]
    print(Table("Games a second", ("Game", "Strategy", "simulate", "Python loop", "Ratio"), rows))
