"""Time and peak memory of whole commands, uncached, beside their targets and the solver's own estimate.

python benchmarks/targets.py [--slow] [WORD ...]    # only the commands that contain every word
"""

import argparse
import os
import re
import subprocess
import sys
import tempfile
import time

from solver.base.settings import parse_size, size_text

PLAIN = "--rounds all --swap-before none --aces low"
QUICK = [  # command, target
    ("solve hilo", "1 s"),
    ("solve hilo --rounds 12", "10 s, 1 GB"),
    ("solve hilo --ties push", "10 s"),
    ("solve hilo --rounds 8 --aces high --swap-before 1,5 --lives 2", "10 s"),
    ("solve yakelin", ""),
    ("solve yakelin --table 1..52", "12 s, 2.5 GB"),
    ("solve yakelin --table 1..52 --jobs 1", "1.7 × that"),
    *(
        (f"solve yakelin --table 1..52 --strategy {s}", "40 s, 3 GB")
        for s in ("random", "suit-first", "rank-first", "greedy")
    ),
    (f"solve hilo {PLAIN}", "60 s, 4 GB"),
    (f"solve hilo {PLAIN} --jobs 1", "1.7 × that"),
]
SLOW = [
    (f"solve hilo {PLAIN} --strategy counting", "60 s, 4 GB"),
    (f"solve hilo {PLAIN} --strategy simple", "120 s, 8 GB"),
    ("solve hilo --rounds all", ""),
    *(
        (f"solve yakelin --table 1..52 --capped --strategy {s}", "180 s, 6 GB")
        for s in ("optimal", "random", "suit-first")
    ),
    ("solve yakelin --strategy random --exact", "900 s, 10 GB"),
    ("solve yakelin --ranks 15", ""),
    ("stats yakelin", ""),
    ("policy yakelin --against greedy", "300 s, 8 GB"),
]


def run(line, **environment):
    """Seconds, peak bytes, exit status and stderr."""
    with tempfile.TemporaryDirectory() as cache, tempfile.TemporaryFile("w+") as errors:
        environment = {**os.environ, "NEXTCARD_CACHE": cache, **environment}
        command, start = [sys.executable, "-m", "nextcard", *line.split()], time.perf_counter()
        child = subprocess.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        errors.seek(0)
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        return time.perf_counter() - start, peak, status, errors.read()


def estimate(line):
    """What a refusal says that it needs. The first refusals come from cheap lower bounds."""
    limit = 1
    while found := re.search(r"needs (at least|about) (\S+ \S+)", run(f"{line} --max-memory {limit}")[3]):
        if found[1] == "about":
            return found[2]
        limit = int(parse_size("", found[2]) * 1.01)
    return ""


def show(*cells):
    print("{:<82} {:>8} {:>9} {:>9}  {}".format(*cells), flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--slow", action="store_true", help="also those that take minutes")
    parser.add_argument("words", nargs="*")
    given = parser.parse_args()
    show("Command", "Time", "Peak", "Estimate", "Target")
    for line in "solve hilo", "solve yakelin --ranks 3", "solve yakelin --ranks 3 --strategy random":
        with tempfile.TemporaryDirectory() as empty:
            if not given.words:
                show(f"first run: {line}", f"{run(line, NUMBA_CACHE_DIR=empty)[0]:.1f} s", "", "", "15 s")
        run(line)
    for line, target in QUICK + SLOW * given.slow:
        if all(word in line for word in given.words):
            seconds, peak, status, errors = run(line)
            if status:
                raise SystemExit(f"{line}: {errors}")
            batched = (
                "--capped" in line or line == "solve hilo"
            )  # it adapts to the limit, or needs next to nothing
            show(line, f"{seconds:.1f} s", size_text(peak), "" if batched else estimate(line), target)


if __name__ == "__main__":
    main()
