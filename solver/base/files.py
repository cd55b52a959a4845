"""Writing files whole or not at all, and keeping text as text in a spreadsheet."""

import codecs
import os
import re
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, Any

from solver.base.errors import FileError

PathLike = str | os.PathLike[str]
_FORMULA = re.compile(r"'*(?!-[\d./e+-]+$)[=+\-@\t\r]")


@contextmanager
def atomic(path: PathLike, binary: bool = False) -> Iterator[IO[Any]]:
    """Open a file that appears at `path` only once it is whole. Enter it before any long work."""
    try:
        target = _named(path, "/dev/stdout")
        if target.is_dir():
            raise FileError(f"cannot write {path}: it is a folder")
        if target.exists() and not os.access(target, os.W_OK):
            raise FileError(f"cannot write {path}: it is read-only")
        descriptor = _descriptor(target)
        stream = descriptor is not None or (target.exists() and not target.is_file())  # never replaced
        target = target if stream else target.resolve()
        draft = target if stream else target.with_name(f".{target.name[:100]}.{uuid.uuid4().hex[:8]}.part")
        try:
            where = draft if descriptor is None else os.dup(descriptor)  # reopening would empty its file
            with open(where, "wb") if binary else open(where, "w", encoding="utf-8", newline="") as file:  # noqa: PTH123
                yield file
            if not stream:
                with suppress(OSError):
                    shutil.copymode(target, draft)
                draft.replace(target)
        finally:
            if not stream:
                with suppress(OSError):
                    draft.unlink()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise FileError(f"cannot write {path}: {error.strerror or error}") from error


def read_text(path: PathLike) -> str:
    """A file in any of the encodings that spreadsheets and editors save."""
    try:
        data = _named(path, "/dev/stdin").read_bytes()
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror or error}") from error
    if data.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        text = data.decode("utf-32", "replace")
    elif data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    elif data[:8].count(0) == 4 and not (any(data[:8:2]) and any(data[1:8:2])):
        text = data.decode("utf-16-le" if data[0] else "utf-16-be", "replace")
    else:
        try:
            text = data.decode("utf-8")
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
    if "\0" in text:
        raise FileError(f"{path} is not a text file; save it as CSV")
    return text.replace("\ufeff", "").rstrip("\x1a")


def _descriptor(path: Path) -> int | None:
    """The open file that a path such as /dev/stdout stands for."""
    numbered = re.fullmatch(r"/(?:dev|proc/self)/fd/([0-9]{1,9})", str(path))
    return int(numbered[1]) if numbered else {"/dev/stdout": 1, "/dev/stderr": 2}.get(str(path))


def _named(path: PathLike, stream: str) -> Path:
    if str(path) in ("", "-"):
        raise FileError(f"{str(path)!r} is not a file name; for a pipe, use {stream}")
    return Path(path)


def as_cell(text: str) -> str:
    """Text for a CSV cell, with an apostrophe before anything that a spreadsheet would run as a formula."""
    return "'" + text if _FORMULA.match(text) else text


def csv_field(text: str) -> str:
    """`as_cell`, in quotes if CSV needs them."""
    cell = as_cell(text)
    return '"' + cell.replace('"', '""') + '"' if re.search(r'[",\r\n]', cell) else cell


def from_cell(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell
