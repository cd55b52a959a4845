"""Limits set by control groups, on made-up system files."""

import os

import pytest

from solver.base import machine
from solver.base.settings import Settings, size_text

GB = 10**9
SYSTEMS = {
    "docker": ("0::/", {"memory.max": GB // 2, "cpu.max": "150000 100000"}, 2, GB // 2),
    "slurm": (
        "0::/slurm/job/step/task",
        {
            "slurm/job/memory.max": GB // 4,
            "slurm/job/step/memory.max": GB // 2,
            "slurm/job/step/task/memory.max": "max",
            "slurm/job/cpu.max": "300000 100000",
            "slurm/job/step/cpu.max": "max 100000",
            "slurm/other/memory.max": 1000,
        },
        3,
        GB // 4,
    ),
    "version 1": (
        "5:memory:/job/step\n4:cpu,cpuacct:/job\n1:name=systemd:/\n0::/",
        {
            "memory/job/memory.limit_in_bytes": GB // 5,
            "memory/job/step/memory.limit_in_bytes": 2**63 - 4096,
            "cpu/cpu.cfs_quota_us": -1,
            "cpu/cpu.cfs_period_us": 100000,
            "cpu/job/cpu.cfs_quota_us": 50000,
            "cpu/job/cpu.cfs_period_us": 100000,
        },
        1,
        GB // 5,
    ),
    "a group that is not mounted": ("0::/docker/abc", {"memory.max": GB // 2}, 64, GB // 2),
}


@pytest.mark.parametrize(("groups", "files", "cores", "memory"), SYSTEMS.values(), ids=SYSTEMS)
def test_the_tightest_limit_holds(tmp_path, monkeypatch, groups, files, cores, memory):
    contents = {"proc/self/cgroup": groups} | {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in contents.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(f"{text}\n")
    monkeypatch.setattr(machine, "SYSTEM", tmp_path)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert (Settings().threads, Settings().memory) == (cores, int(0.9 * memory))
    assert Settings(jobs=7).threads == 7


def test_sizes_in_words():
    sizes = [0, 999, 999_999, 1_234_000_000, 10**18 - 1, 10**30]
    assert [*map(size_text, sizes)] == ["0 bytes", "999 bytes", "1 MB", "1.23 GB", "1 EB", "10^30 bytes"]
