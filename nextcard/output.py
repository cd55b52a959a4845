"""Answers on stdout: tables for people, or JSON, or CSV."""

import codecs
import csv
import io
import json
import os
import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any

from solver.base.files import as_cell
from solver.model.result import Displayed, Table

_ASCII = {"×": "x", "−": "-", "–": "-", "≥": ">=", "≤": "<=", "±": "+/-", "…": "..."}


def prepare_streams() -> None:
    """Make closed streams harmless, and let a terminal without UTF-8 show something for every character."""

    def nearest(error: Any) -> tuple[str, int]:
        return "".join(_ASCII.get(char, "?") for char in error.object[error.start : error.end]), error.end

    codecs.register_error("nearest", nearest)
    for name, mode, errors in (
        ("stdin", "r", "replace"),
        ("stdout", "w", "nearest"),
        ("stderr", "w", "nearest"),
    ):
        if getattr(sys, name) is None:
            setattr(sys, name, open(os.devnull, mode))  # noqa: PTH123, SIM115
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            stream.reconfigure(errors=errors)


def plain(text: str) -> str:
    """Text that cannot steer a terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", "?", text)


def show(answer: Displayed | Sequence[Displayed], form: str = "table") -> None:
    """A list of results, or one answer that is a whole document."""
    parts = answer if isinstance(answer, Sequence) else [answer]
    if form == "json":
        whole = {"results": [part.to_json() for part in parts]} if answer is parts else parts[0].to_json()
        print(json.dumps(whole, indent=2))
    elif form == "csv":
        rows = [_flat(row) for part in parts for row in part.to_rows()]
        writer = csv.DictWriter(
            sys.stdout, list({key: 0 for row in rows for key in row}), lineterminator="\n"
        )
        writer.writeheader()
        writer.writerows(rows)
    else:
        show_tables([table for part in parts for table in part.tables()])


def show_tables(tables: Sequence[Table]) -> None:
    for number, table in enumerate(table for table in tables if str(table)):
        print(end="\n" * bool(number))
        if sys.stdout.isatty():
            from nextcard.terminal import draw

            draw(table)
        else:
            print(plain(str(table)))


def _flat(row: dict[str, Any]) -> dict[str, Any]:
    """A rule's column has the rule's name, unless the answer has a column of that name too."""
    own, cells = dict(_cells("", {**row, "rules": {}})), dict[str, Any]()
    for key, value in row.items():
        for name, cell in _cells("", value if key == "rules" else {key: value}):
            cells[f"rules_{name}" if key == "rules" and name in own else name] = cell
    return cells


def _cells(name: str, value: Any) -> Iterator[tuple[str, Any]]:
    """Flatten JSON. A number is its decimal, with `_fraction` and `_error` columns beside it."""
    if isinstance(value, dict):
        for key, item in value.items():
            is_number = key == "decimal" and "fraction" in value
            yield from _cells(name if is_number else f"{name}_{key}" if name else key, item)
    elif isinstance(value, list) and any(isinstance(item, dict | list) for item in value):
        yield from _cells(name, dict(enumerate(value)))
    else:
        if isinstance(value, list):
            value = ("," if name == "swap_before" else " ").join(map(str, value)) or "none"
        yield as_cell(str(name)), as_cell(value) if isinstance(value, str) else value
