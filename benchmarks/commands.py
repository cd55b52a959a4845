"""Runs a `nextcard` command as a process with an empty cache, beside the same command of a baseline."""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from typing import NamedTuple

OURS = [sys.executable, "-m", "nextcard"]
LONG = 60  # seconds: a longer run is not repeated


class Run(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak: int  # bytes
    status: int
    out: str
    errors: str


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("words", nargs="*", help="only the rows that contain every word")
    parser.add_argument("--baseline", metavar="NEXTCARD", help="the executable of another version")
    parser.add_argument("--runs", type=int, default=3, help="the median of so many, if under a minute each")


def run(program: list[str], line: str, **environment: str) -> Run:
    with (
        tempfile.TemporaryDirectory() as folder,
        tempfile.TemporaryFile("w+") as out,
        tempfile.TemporaryFile("w+") as errors,
    ):
        environment = {**os.environ, "NEXTCARD_CACHE": folder, **environment}
        start = time.perf_counter()
        child = subprocess.Popen([*program, *line.split()], env=environment, stdout=out, stderr=errors)
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
        out.seek(0)
        errors.seek(0)
        return Run(seconds, usage.ru_utime + usage.ru_stime, peak, status, out.read(), errors.read())


def medians(
    programs: list[list[str]], line: str, warm_up: str, runs: int, timed: Callable[[Run], Run] = lambda r: r
) -> list[Run]:
    """Each program's median times and highest peak. They take turns, so that all meet the same noise.

    The command `warm_up` is run first, to compile the kernels.
    """
    found: list[list[Run]] = [[] for _ in programs]
    for program in programs:
        run(program, warm_up)
    for _ in range(runs):
        for program, own in zip(programs, found, strict=True):
            if own and own[0].seconds > LONG:
                continue
            each = run(program, line)
            if each.status:
                raise SystemExit(f"{' '.join(program)} {line}: {each.errors}")
            own.append(timed(each))
    return [
        own[0]._replace(
            seconds=statistics.median(each.seconds for each in own),
            cpu_seconds=statistics.median(each.cpu_seconds for each in own),
            peak=max(each.peak for each in own),
        )
        for own in found
    ]
