"""The cores and memory that this process may use.

Docker and Slurm set limits by control groups, which psutil does not see. A limit may lie on the process's own
group or on any above it, in either version of their files.
"""

import math
import os
from collections.abc import Iterator
from functools import cache
from pathlib import Path

SYSTEM = Path("/")


def cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([allowed, *_core_limits(SYSTEM)])


def resident_memory() -> int:
    import psutil

    return int(psutil.Process().memory_info().rss)


def usable_memory() -> int:
    """Most of what is free, counting what this process already holds."""
    import psutil

    free = psutil.virtual_memory().available + resident_memory()
    return int(0.9 * min([free, *_memory_limits(SYSTEM)]))


@cache
def _core_limits(system: Path) -> list[int]:
    limits = []
    for group in _groups(system, "cpu"):
        found = _numbers(group / "cpu.max")
        found = found or _numbers(group / "cpu.cfs_quota_us") + _numbers(group / "cpu.cfs_period_us")
        if len(found) == 2:  # with no limit, the quota is "max" or -1
            quota, period = found
            limits.append(math.ceil(quota / period))
    return limits


@cache
def _memory_limits(system: Path) -> list[int]:
    names = ("memory.max", "memory.high", "memory.limit_in_bytes")
    files = [group / name for group in _groups(system, "memory") for name in names]
    return [limit for file in files for limit in _numbers(file)]


def _groups(system: Path, controller: str) -> Iterator[Path]:
    """The folders of this process's groups, and of those above them."""
    for line in _text(system / "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            top = system / "sys/fs/cgroup" / (controller if controllers else "")
            own = Path(path.lstrip("/"))
            yield from (top / group for group in (own, *own.parents))


def _numbers(path: Path) -> list[int]:
    return [int(word) for word in _text(path).split() if word.isdigit()]


def _text(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""
