"""Games a second: `simulate` beside a baseline's, and the Python loop that one would write by hand.

python benchmarks/simulator.py [--baseline NEXTCARD] [--runs N] [WORD ...]
"""

import argparse
import json
import random
import time
from collections.abc import Callable
from itertools import pairwise

from commands import OURS, Run, add_options, medians

from solver.base.settings import size_text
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


CASES: list[tuple[str, int, Callable[[], bool] | None]] = [
    ("hilo --strategy simple", 40_000_000, simple_hilo),
    ("hilo --strategy random", 40_000_000, None),
    ("hilo --strategy counting", 40_000_000, None),
    ("hilo --strategy optimal", 40_000_000, None),
    ("yakelin --strategy random", 20_000_000, random_yakelin),
    ("yakelin --strategy suit-first", 4_000_000, None),
    ("yakelin --strategy greedy", 8_000_000, None),
]


def time_in_games(run: Run) -> Run:
    """A run of `simulate --json`, timed by its own clock, which leaves out starting Python."""
    return run._replace(seconds=json.loads(run.out)["results"][0]["seconds"])


def measure(case: str, games: int, loop: Callable[[], bool] | None, given: argparse.Namespace) -> list[str]:
    line = f"simulate {case} --seed 1 --json" + (f" --jobs {given.jobs}" if given.jobs else "")
    programs = [OURS, [given.baseline]] if given.baseline else [OURS]
    ours, *theirs = medians(
        programs, f"{line} --games {games}", f"{line} --games 1", given.runs, time_in_games
    )
    speed = games / ours.seconds
    beside_baseline, beside_loop = ["", ""], ["", ""]
    for old in theirs:
        beside_baseline = [f"{games / old.seconds:,.0f}", f"{ours.seconds / old.seconds:.2f}"]
    if loop:
        loop_speed = speed_of(loop, max(100, games // 200), json.loads(ours.out)["results"][0]["estimate"])
        beside_loop = [f"{loop_speed:,.0f}", f"{speed / loop_speed:,.0f}"]
    return [case, f"{speed:,.0f}", size_text(ours.peak), *beside_baseline, *beside_loop]


def speed_of(loop: Callable[[], bool], games: int, expected: float) -> float:
    start = time.perf_counter()
    rate = sum(loop() for _ in range(games)) / games
    if abs(rate - expected) > 3 / games**0.5:
        raise SystemExit(f"the loop wins {rate:.4f} of its games, but the simulator {expected:.4f}")
    return games / (time.perf_counter() - start)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add_options(parser)
    parser.add_argument("--jobs", type=int, help="threads for the simulator; the loop has one")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of games")
    given = parser.parse_args()
    random.seed(1)
    cases = [case for case in CASES if all(word in case[0] for word in given.words)]
    rows = [measure(case, int(games * given.scale), loop, given) for case, games, loop in cases]
    heads = "Game", "simulate", "Peak", "Baseline", "Share of its time", "Python loop", "Times as fast"
    print(Table("Games a second", heads, rows))


if __name__ == "__main__":
    main()
