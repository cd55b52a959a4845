"""The disk cache. Any entry may be missing, damaged or unwritable: it is then computed again.

An entry is a zip file, whose checksums expose damage. Its name is a hash of the question and of the
solver's source, and it repeats that hash inside, so a stale or misplaced entry is never believed.
"""

import hashlib
import json
import os
import re
import time
import zipfile
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from solver.base.errors import FileError
from solver.base.files import atomic
from solver.base.settings import parse_size

_OURS = re.compile(r"[0-9a-f]{32}\.zip|\.[0-9a-f]{32}\.zip\.[0-9a-f]{8}\.part")


def folder() -> Path:
    from platformdirs import user_cache_path

    return Path(os.environ.get("NEXTCARD_CACHE") or user_cache_path("nextcard"))


def limit() -> int:
    return parse_size("NEXTCARD_CACHE_LIMIT", os.environ.get("NEXTCARD_CACHE_LIMIT") or "3GB")


def load(question: object) -> dict[str, bytes] | None:
    name = _name(question)
    try:
        with zipfile.ZipFile(folder() / name) as entry:
            parts = {part: entry.read(part) for part in json.loads(entry.read(name))}
    except Exception:  # damage shows as any of half a dozen exceptions
        return None
    with suppress(OSError):
        os.utime(folder() / name)  # entries leave in order of last use
    return parts


def store(question: object, parts: Mapping[str, Any]) -> None:
    """Keep named buffers, making room by dropping the entries that were used longest ago."""
    name, room = _name(question), limit() - sum(memoryview(data).nbytes + 512 for data in parts.values())
    if room < 0:
        return
    with suppress(OSError, FileError):
        folder().mkdir(parents=True, exist_ok=True)
        for path, status in sorted(entries().items(), key=lambda entry: -entry[1].st_mtime):
            room -= status.st_size
            abandoned = path.suffix == ".part" and status.st_mtime < time.time() - 3600
            if abandoned or (room < 0 and path.suffix == ".zip"):
                path.unlink(missing_ok=True)
        with atomic(folder() / name, binary=True) as file, zipfile.ZipFile(file, "w") as entry:
            entry.writestr(name, json.dumps(list(parts)))
            for part, data in parts.items():
                entry.writestr(part, data)


def entries() -> dict[Path, os.stat_result]:
    """Our files in the cache folder. Whatever else is there is never touched."""
    found = {}
    with suppress(OSError):
        for path in folder().iterdir():
            if _OURS.fullmatch(path.name):
                with suppress(OSError):  # another process may drop it first
                    found[path] = path.stat()
    return found


def clear() -> None:
    for path in entries():
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            raise FileError(f"cannot remove {path}: {error.strerror}") from error


def _name(question: object) -> str:
    return hashlib.sha256(f"{_source_hash()} {question!r}".encode()).hexdigest()[:32] + ".zip"


@cache
def _source_hash() -> str:
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()
