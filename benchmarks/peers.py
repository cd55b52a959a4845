"""nextcard beside Storm's exact mode and a `functools.cache` recursion, in one run, on growing games.

Each solve has a process of its own, and is timed after a small game has loaded the code. All have one
thread, and all must give the same fraction.
"""

import time

from racing import peak, race
from rivals import recursion, storm

from solver import HigherLower, Yakelin, solve
from solver.model.game import title_of


def hilo(rounds):
    return HigherLower(rounds=rounds, aces="low", swap_before=())


def nextcard(game):
    return solve(game, jobs=1, cache=False).value.fraction


CASES = [
    (hilo(4), [storm, recursion]),
    (hilo(6), [storm, recursion]),
    (hilo(8), [storm, recursion]),
    (hilo(10), [recursion]),
    (Yakelin(ranks=3, suits=3, table=3), [storm, recursion]),
    (Yakelin(ranks=4, suits=3, table=3), [storm, recursion]),
    (Yakelin(ranks=6, suits=4, table=5), [recursion]),
    (Yakelin(ranks=9, suits=4, table=7), []),
]
GAMES = {title_of(game): game for game, _ in CASES}


def measure(solver, title):
    game = GAMES[title]
    solver(hilo(2) if game.name == "hilo" else Yakelin(ranks=2, suits=2, table=2))
    start = time.perf_counter()
    value = solver(game)
    return value, time.perf_counter() - start, peak()


if __name__ == "__main__":
    race(measure, {title_of(game): [nextcard, *peers] for game, peers in CASES})
