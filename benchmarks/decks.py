"""The deck sweep on games written on 52 distinct cards, beside a `functools.cache` recursion and Storm.

Each case has a process of its own, and is timed after a small game has loaded the code. nextcard's time
includes asking the rules. It has every core; the peers can use only one. All must give the same fraction.
"""

import gc
import runpy
import statistics
import time
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from pathlib import Path

from racing import peak, race
from rivals import chance_to_win

from montecarlo import simulate
from solver import Deal, Decision, End, Gain, pack, solve

EXAMPLES = Path(__file__).parents[1] / "examples"
Ladder = runpy.run_path(EXAMPLES / "ladder.py")["Ladder"]
Blackjack = runpy.run_path(EXAMPLES / "blackjack.py")["Blackjack"]
GAMES = 100_000_000


@dataclass(frozen=True)
class Naming:
    part: str
    names: int
    deck = pack()

    def start(self):
        return 0

    def step(self, turned):
        def guess(name):
            return Deal(lambda card: Gain(int(getattr(card, self.part) == name), turned + 1))

        return End(0) if turned == 52 else Decision({name: guess(name) for name in range(1, self.names + 1)})


def nextcard(game):
    return solve(game).value.fraction


def recursion(game):
    """It counts ranks, not cards, and sums each side once for both calls."""

    @cache
    def value(deck, showing, right):
        sides = [0, 0]
        for rank, count in enumerate(deck):
            if count and rank != showing:
                last = right + 1 == game.calls
                sides[rank > showing] += count * (game.calls**2 if last else turn(deck, rank, right + 1))
        return max(Fraction(max(sides), sum(deck)), right**2)

    def turn(deck, rank, right):
        return value((*deck[:rank], deck[rank] - 1, *deck[rank + 1 :]), rank, right)

    return Fraction(sum(turn((4,) * 13, rank, 0) for rank in range(13)), 13)


def storm(game):
    """A prize is a chance to win, in proportion, so that the question is one of reaching a state."""
    ranks, top = range(1, 14), game.calls**2
    over = "&".join(f"(c{rank}'=0)" for rank in ranks) + "&(showing'=0)&(right'={})"
    won, lost = over.format(game.calls), over.format(game.calls + 1)

    def call(guard, side):
        share = f"({'+'.join(f'c{rank}' for rank in side) or 0})/n"
        turns = [f"c{r}/n:(c{r}'=max(c{r}-1,0))&(showing'={r})&(right'=right+1)" for r in side]
        return f"""[] {guard} & right<{game.calls - 1} -> {" + ".join([*turns, f"1-{share}:{lost}"])};
            [] {guard} & right={game.calls - 1} -> {share}:{won} + 1-{share}:{lost};"""

    calls = (call(f"showing={rank}", side) for rank in ranks for side in (ranks[: rank - 1], ranks[rank:]))
    model = f"""mdp formula n = {"+".join(f"c{rank}" for rank in ranks)}; module ladder
        {" ".join(f"c{rank}:[0..4] init 4;" for rank in ranks)}
        showing:[0..13] init 0; right:[-1..{game.calls + 1}] init -1;
        {call("showing=0", ranks)} {" ".join(calls)}
        [] showing>0 -> right*right/{top}:{won} + 1-right*right/{top}:{lost};
        endmodule label "win" = right={game.calls};"""
    return top * chance_to_win(model)


def cautious(game, at):
    showing, right = at
    return "stop" if right >= 5 and 4 < showing < 10 else "higher" if showing < 7 else "lower"


CASES = {
    "Ladder, 7 calls": (Ladder(7), [storm, recursion]),
    "Ladder, 8 calls": (Ladder(8), [recursion]),
    "Ladder, 12 calls": (Ladder(12), []),
    "Blackjack": (Blackjack(), []),
    "Name each rank": (Naming("rank", 13), []),
    "Name each suit": (Naming("suit", 4), []),
}


def measure(solver, case):
    solver(Ladder(6 if solver is nextcard else 2))
    runs = []
    while len(runs) < 3 and sum(runs) < 10:
        gc.collect()  # or the last run would count towards the peak
        start = time.perf_counter()
        value = solver(CASES[case][0])
        runs.append(time.perf_counter() - start)
    return value, statistics.median(runs), peak()


def main():
    race(measure, {case: [nextcard, *peers] for case, (_, peers) in CASES.items()})
    for strategy, games in (cautious, GAMES), ("optimal", GAMES // 10):
        simulate(Ladder(6), strategy, games=10)
        played = simulate(Ladder(8), strategy, games=games, seed=1)
        print(
            f"Simulating Ladder, {played.strategy}: {games / played.seconds / 1e6:.1f} million games a second"
        )


if __name__ == "__main__":
    main()
