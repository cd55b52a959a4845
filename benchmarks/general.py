"""The general engine on users' own games, beside the `functools.cache` recursion that they would write.

    python benchmarks/general.py [NAME ...]

Each solve has a process of its own, and is timed in CPU seconds. Memory is the growth of that process.
"""

import random
import runpy
import sys
import time
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path

from racing import fresh_processes, peak

from solver import Decision, Draw, End, HigherLower, solve

EXAMPLES = Path(__file__).parents[1] / "examples"
RANKS = range(13)


def without(deck, rank):
    return (*deck[:rank], deck[rank] - 1, *deck[rank + 1 :])


@dataclass(frozen=True)
class CashOut:
    """Call higher or lower, or stop for the square of the right calls. A state has a phase and the deck."""

    calls: int = 5

    def start(self):
        return "deal", (4,) * 13, 0, 0

    def step(self, state):
        phase, deck, showing, right = state
        if phase == "over":
            return End(right**2)
        if phase == "call":
            calls = {way: (way, deck, showing, right) for way in ("higher", "lower")}
            return Decision({**calls, "stop": ("over", (), 0, right)})
        return Draw({str(rank): (deck[rank], self.turn(state, rank)) for rank in RANKS if deck[rank]})

    def turn(self, state, rank):
        phase, deck, showing, right = state
        if phase == "deal":
            return "call", without(deck, rank), rank, 0
        if rank == showing or (rank > showing) != (phase == "higher"):
            return "over", (), 0, 0
        if right + 1 == self.calls:
            return "over", (), 0, right + 1
        return "call", without(deck, rank), rank, right + 1


def cash_out_recursion(calls):
    @cache
    def value(deck, showing, right):
        def after(rank):
            return calls**2 if right + 1 == calls else value(without(deck, rank), rank, right + 1)

        def call(ranks):
            return sum(Fraction(deck[rank], sum(deck)) * after(rank) for rank in ranks if deck[rank])

        return max(right**2, call(RANKS[:showing]), call(RANKS[showing + 1 :]))

    return sum(value(without((4,) * 13, rank), rank, 0) for rank in RANKS) / 13


def money_cards_recursion(calls=7):
    def after(made, bank, card):
        if made == 3 or (made < 3 and bank == 0):
            made, bank = 3, bank + 200
        if made == calls or bank == 0:
            return bank
        return offered(made, bank, card) if made in (3, 6) else betting(made, bank, card)

    @cache
    def offered(made, bank, showing):
        return max(betting(made, bank, showing), sum(betting(made, bank, card) for card in RANKS) / 13)

    @cache
    def betting(made, bank, showing):
        def call(way, bet):
            banks = (bank + bet if way * (card - showing) > 0 else bank - bet for card in RANKS)
            return Fraction(sum(after(made + 1, left, card) for card, left in enumerate(banks)), 13)

        bets = [bet for bet in range(50, bank + 1, 50) if made + 1 < calls or 2 * bet >= bank]
        return max(call(way, bet) for way in (1, -1) for bet in bets)

    return sum(offered(0, 200, card) for card in RANKS) / 13


class Grid:
    """Leave a square grid by its far side. On each square, choose between two seeded ways to stagger."""

    def __init__(self, side):
        self.side = side

    def start(self):
        return self.side // 2, self.side // 2

    def step(self, square):
        x, y = square
        if not (0 <= x < self.side and 0 <= y < self.side):
            return End(int(x == self.side))
        weights = random.Random(x * self.side + y)
        around = {"east": (x + 1, y), "west": (x - 1, y), "north": (x, y + 1), "south": (x, y - 1)}
        ways = {way: Draw({name: (weights.randint(1, 4), to) for name, to in around.items()}) for way in "ab"}
        return Decision(ways)


class LongChain:
    """Each draw moves on by one or two, or ends the game, with weights that keep changing."""

    def start(self):
        return 0

    def step(self, n):
        if n >= 10_000:
            return End(1)
        return Draw({"one": (1000 + n % 7, n + 1), "two": (500 + n % 5, n + 2), "out": (1, End(0))})


def by_the_card_showing(game, at):
    """It is not declared `symmetric`, so every position is listed."""
    if at.phase == "call":
        return "higher" if at.showing < 7 else "lower"
    return "keep" if at.phase == "offer" else "aces-low"


def example(file, name):
    return runpy.run_path(str(EXAMPLES / file))[name]()


CASES = {  # how to solve it, and any recursion
    "cash-out": (lambda: solve(CashOut()), lambda: cash_out_recursion(5)),
    "cash-out-6": (lambda: solve(CashOut(6)), lambda: cash_out_recursion(6)),
    "money-cards": (lambda: solve(example("money_cards.py", "MoneyCards")), money_cards_recursion),
    "own-strategy": (lambda: solve(HigherLower(), by_the_card_showing), None),
    "pig": (lambda: solve(example("pig.py", "Pig")), None),
    "grid-1024": (lambda: solve(Grid(32)), None),
    "grid-3600": (lambda: solve(Grid(60)), None),
    "chain": (lambda: solve(LongChain()), None),
}


def measure(name, which):
    start, before = time.process_time(), peak()
    answer = CASES[name][which]()
    seconds, grown = time.process_time() - start, peak() - before
    if isinstance(answer, Fraction):
        return answer, 0, seconds, grown
    return answer.value.fraction, answer.states, seconds, grown


def main():
    print(f"{'Game':<13} {'Value':>20} {'States':>10} {'Seconds':>8} {'MB':>6} {'B/state':>8}  Of recursion")
    with fresh_processes() as pool:
        for name in sys.argv[1:] or CASES:
            value, states, seconds, grown = pool.submit(measure, name, 0).result()
            share = ""
            if CASES[name][1]:
                expected, _, its_seconds, _ = pool.submit(measure, name, 1).result()
                if value != expected:
                    raise SystemExit(f"{name}: the recursion gives {expected}, and nextcard {value}")
                share = f"{seconds / its_seconds:.2f} of {its_seconds:.2f} s"
            figures = f"{states:10,} {seconds:8.2f} {grown / 1e6:6.0f} {grown / states:8,.0f}"
            print(f"{name:<13} {float(value):20.17g} {figures}  {share}", flush=True)


if __name__ == "__main__":
    main()
