"""Time and peak memory of whole commands, uncached, beside their targets and the solver's own estimate.

python benchmarks/targets.py [--baseline NEXTCARD] [--runs N] [--others] [--first-runs] [WORD ...]

The targets for time are shares of the baseline's, which is meant to be commit 160f803. That takes ten minutes
over `random --exact`, and is not asked for 16 ranks, where it needs 30 GB.
"""

import argparse
import re
import tempfile
from typing import NamedTuple

from commands import OURS, Run, add_options, medians, run
from simulator import time_in_games

from solver.base.settings import parse_size, size_text


class Row(NamedTuple):
    line: str
    share: float | None = None  # of the baseline's time
    memory: str = ""
    has_baseline: bool = True


PLAIN = "--rounds all --swap-before none --aces low"
TARGETS = [
    Row("solve yakelin --table 1..52", 0.45, "1.3 GB"),
    Row("solve yakelin --table 1..52 --capped", 0.5, "3 GB"),
    Row("solve yakelin --strategy random --exact", 0.4, "1.5 GB"),
    Row("stats yakelin", 0.4, "2 GB"),
    Row("policy yakelin", 0.6, "3.5 GB"),
    Row("policy yakelin --against greedy", 0.6, "3.5 GB"),
    Row("simulate yakelin --games 4000000", 0.35, "2 GB"),
    Row("simulate yakelin --games 100000000 --strategy random --json", 0.5),
    Row("simulate yakelin --games 30000000 --strategy greedy --json", 0.5),
    Row(f"solve hilo {PLAIN}", 0.6, "2.2 GB"),
    Row("solve yakelin --ranks 16", None, "18 GB", has_baseline=False),
]
OTHERS = [
    Row("solve hilo"),
    Row("solve hilo --rounds 12"),
    Row("solve hilo --ties push"),
    Row("solve hilo --rounds 8 --aces high --swap-before 1,5 --lives 2"),
    Row(f"solve hilo {PLAIN} --jobs 1"),
    Row(f"solve hilo {PLAIN} --strategy counting"),
    Row(f"solve hilo {PLAIN} --strategy simple"),
    Row("solve hilo --rounds all"),
    Row("solve yakelin --table 1..52 --jobs 1"),
    *(
        Row(f"solve yakelin --table 1..52 --strategy {s}")
        for s in ("random", "suit-first", "rank-first", "greedy")
    ),
    *(Row(f"solve yakelin --table 1..52 --capped --strategy {s}") for s in ("random", "suit-first")),
    Row("solve yakelin --ranks 15"),
]
FIRST_RUNS = "solve hilo", "solve yakelin --ranks 3", "solve yakelin --ranks 3 --strategy random"


def on_a_small_deck(line: str) -> str:
    """A quick command that compiles the same kernels."""
    line = re.sub(r" --(ranks|table|games) \S+", "", line)
    return f"{line} --ranks 5" + (" --games 1000" if line.startswith("simulate") else "")


def estimate(line: str) -> str:
    """What a refusal says that it needs. The first refusals come from cheap lower bounds."""
    if ".." in line or "--json" in line or line == "solve hilo":
        return ""  # it adapts to the limit, or needs next to nothing
    limit = 1
    while found := re.search(
        r"needs (at least|about) (\S+ \S+)", run(OURS, f"{line} --max-memory {limit}").errors
    ):
        if found[1] == "about":
            return found[2]
        limit = int(parse_size("", found[2]) * 1.01)
    return ""


def measure(row: Row, baseline: str | None, runs: int) -> list[str]:
    programs = [OURS, [baseline]] if baseline and row.has_baseline else [OURS]

    def timed(each: Run) -> Run:
        return time_in_games(each) if "--json" in row.line else each

    ours, *theirs = medians(programs, row.line, on_a_small_deck(row.line), runs, timed)
    times, missed = [f"{ours.seconds:.1f} s", "", "", ""], []
    for old in theirs:
        share = ours.seconds / old.seconds
        times[1:] = f"{old.seconds:.1f} s", f"{share:.2f}", f"{ours.cpu_seconds / old.cpu_seconds:.2f}"
        if row.share and share > row.share:
            missed.append("time")
    if row.memory and ours.peak > parse_size("", row.memory):
        missed.append("memory")
    peaks = size_text(ours.peak), size_text(theirs[0].peak) if theirs else "", estimate(row.line)
    return [
        row.line.removesuffix(" --json"),
        *times,
        str(row.share or ""),
        *peaks,
        row.memory,
        ", ".join(missed),
    ]


def show(*cells: str) -> None:
    print(f"{cells[0]:<74}", *(f"{cell:>8}" for cell in cells[1:]), flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    add_options(parser)
    parser.add_argument("--others", action="store_true", help="the commands that have no target, instead")
    parser.add_argument("--first-runs", action="store_true", help="the time to compile, instead")
    parser.add_argument("--without", action="append", default=[], metavar="WORD", help="leave out such rows")
    given = parser.parse_args()
    if given.first_runs:
        for line in FIRST_RUNS:
            with tempfile.TemporaryDirectory() as empty:
                show(line, f"{run(OURS, line, NUMBA_CACHE_DIR=empty).seconds:.1f} s")
        return
    print("For `simulate` with a strategy, Time is that of the games, with loading their code.")
    times, memory = (
        ("Time", "Baseline", "Share", "Of CPU", "Target"),
        ("Peak", "Baseline", "Estimate", "Target"),
    )
    show("Command", *times, *memory, "Missed")
    for row in OTHERS if given.others else TARGETS:
        if all(word in row.line for word in given.words) and not any(
            word in row.line for word in given.without
        ):
            show(*measure(row, given.baseline, given.runs))


if __name__ == "__main__":
    main()
