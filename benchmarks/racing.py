"""Timing solvers side by side, each in a process of its own."""

import multiprocessing
import resource
import sys
from concurrent.futures import ProcessPoolExecutor

from solver.base.settings import size_text


def fresh_processes():
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1)


def peak():
    """The most bytes that this process has held."""
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def race(measure, entries):
    """`entries` lists solvers by title, ours first. `measure(solver, title)` gives value, time and peak."""
    width = max(map(len, entries))
    print(f"{'Game':<{width}} {'Solver':<10} {'Seconds':>9} {'Peak':>9} {'Ratio':>7}")
    with fresh_processes() as pool:
        for title, solvers in entries.items():
            for solver in solvers:
                value, seconds, size = pool.submit(measure, solver, title).result()
                if solver is solvers[0]:
                    expected, own = value, seconds
                elif value != expected:
                    raise SystemExit(f"{solver.__name__} gives {value}, and nextcard {expected}")
                figures = f"{seconds:9.3f} {size_text(size):>9} {seconds / own:7,.1f}"
                print(f"{title:<{width}} {solver.__name__:<10} {figures}", flush=True)
