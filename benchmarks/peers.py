"""nextcard beside Storm's exact mode and a `functools.cache` recursion, in one run, on growing games.

Each solve has a process of its own, and is timed after a small game has loaded the code. All have one
thread, and all must give the same fraction.
"""

import multiprocessing
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor

from rivals import recursion, storm

from solver import HigherLower, Yakelin, solve
from solver.base.settings import size_text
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


def measure(solver, game):
    solver(hilo(2) if game.name == "hilo" else Yakelin(ranks=2, suits=2, table=2))
    start = time.perf_counter()
    value = solver(game)
    seconds, peak = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return value, seconds, peak * (1 if sys.platform == "darwin" else 1024)


def main():
    print(f"{'Game':<48} {'Solver':<10} {'Seconds':>9} {'Peak':>9} {'Ratio':>7}")
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as pool:
        for game, peers in CASES:
            for solver in nextcard, *peers:
                value, seconds, peak = pool.submit(measure, solver, game).result()
                if solver is nextcard:
                    expected, own = value, seconds
                elif value != expected:
                    raise SystemExit(f"{solver.__name__} gives {value}, and nextcard {expected}")
                figures = f"{seconds:9.3f} {size_text(peak):>9} {seconds / own:7,.1f}"
                print(f"{title_of(game):<48} {solver.__name__:<10} {figures}", flush=True)


if __name__ == "__main__":
    main()
