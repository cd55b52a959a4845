"""Reading a table as people save it: CSV and its kin, JSON lines, a workbook, or any such text gzipped.

Text is streamed. Each line that is not blank is the header, a row, a fault, or left out for a stated reason.
"""

import csv
import json
import math
import re
import zipfile
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce
from itertools import chain, islice
from pathlib import Path
from typing import Any

from solver.base.errors import FileError
from solver.base.files import PathLike, from_cell, join_words, read_lines
from solver.base.settings import Settings, size_text

Row = tuple[int, list[str]]  # its line, and its cells
Merit = Callable[[list[str], list[str]], int]  # of some cells as the header, given the next row; 0 for none

SEPARATORS = ",;\t| "
WORKBOOKS = (".xlsx", ".ods")
HEAD = 200  # the header is among this many lines
MOST_WORKBOOK_BYTES = 200_000_000  # unpacked; unlike text, a workbook is read whole
MOST_WORKBOOK_CELLS = 20_000_000  # with the blank ones, each of which takes memory

_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})([0-9]{1,9})"[^<>]*(?<!/)>')
_COMMENT = re.compile(r"#(?!\d|N/A|[A-Z/0]+[!?])|```")  # but not "#1", nor a spreadsheet's "#REF!"
_RULED = re.compile(r"[-=:+ ]*(--|==|:-|-:)[-=:+ ]*")


class NoHeaderError(FileError):
    """No line is a header. `first` is the first line that is not blank."""

    def __init__(self, message: str, first: str = "") -> None:
        super().__init__(message)
        self.first = first


@dataclass
class Sheet:
    """A header, and the rows below it, which can be gone through once."""

    name: str
    header: list[str]
    header_line: int
    below: Iterator[Row]
    separator: str = ","
    unit: str = "line"
    left_out: Counter[str] = field(default_factory=Counter)  # by reason
    first_left_out: defaultdict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    other_sheets: Sequence[str] = ()  # of a workbook

    def where(self, line: int) -> str:
        return f"{self.name}, {self.unit} {line}" if line else self.name

    def fault(self, line: int, problem: str) -> FileError:
        return FileError(f"{self.where(line)}: {problem}")

    def leave_out(self, line: int, reason: str) -> None:
        self.left_out[reason] += 1
        if len(self.first_left_out[reason]) < 5:
            self.first_left_out[reason].append(line)

    def rows(self) -> Iterator[Row]:
        """Each row of data, as wide as the header."""
        header, width = self.header, len(self.header)
        for line, cells in self.below:
            if cells[0][:1] in "#`-=:+" and (
                reason := _not_data(cells)
            ):  # the quick test spares most rows the rest
                self.leave_out(line, reason)
            elif cells == header and width > 1:
                self.leave_out(line, "the header again")
            elif len(cells) == width:
                yield line, cells
            elif any(cells[width:]):
                raise self.fault(line, f"there are {len(cells)} cells, but the header has {width}")
            else:
                yield line, (cells + [""] * width)[:width]

    def notes(self) -> list[str]:
        """What has been left out so far."""
        notes = []
        for reason, count in self.left_out.items():
            lines = self.first_left_out[reason]
            more = f" and {count - len(lines):,} more" if count > len(lines) else ""
            unit = self.unit if count == 1 else f"{self.unit}s"
            notes.append(f"Left out {unit} {', '.join(map(str, lines))}{more}: {reason}.")
        return notes + [f"Left out the sheet {name!r}: only one is read." for name in self.other_sheets]


def read_sheet(path: PathLike, merit: Merit, settings: Settings | None = None) -> Sheet:
    """The table whose header has the most merit."""
    settings = settings or Settings()
    if Path(path).suffix.lower() in WORKBOOKS:
        return _from_workbook(path, merit, settings)
    lines = read_lines(path, settings.report)
    head = list(islice(lines, HEAD))
    first = next((line.strip() for line in head if line.strip()), "")
    if not first:
        raise FileError(f"{path} is empty")
    if re.match(r"\{|\[\s*(\{|$)", first):
        return sheet_of_records(str(path), _json_records(path, chain(head, lines)))
    ranked = []
    for separator in SEPARATORS:
        rows: list[Row] = []
        with suppress(FileError):  # a fault of the right separator is met again below
            rows.extend(_split(path, head, separator))
        for score, line, cells in _headers(rows, merit, separator):
            ranked.append(((score, separator != " ", -line, len(cells)), separator, line, cells))
    if not ranked:
        line = next(line for line, text in enumerate(head, 1) if text.strip())
        raise NoHeaderError(f"{path}, line {line}", first)
    _, separator, line, header = max(ranked, key=lambda each: each[0])
    return _below(Sheet(str(path), header, line, _split(path, chain(head, lines), separator), separator))


def read_columns(path: PathLike, names: Sequence[str], settings: Settings | None = None) -> Iterator[Row]:
    """Each row's line, and its cells under these lower-case headers. A JSON list comes as `join_words`."""

    def has_names(cells: list[str], following: list[str]) -> bool:
        return set(names) <= {cell.lower() for cell in cells}

    missing = f"no header has the columns {', '.join(names)}"
    try:
        sheet = read_sheet(path, has_names, settings)
    except NoHeaderError as error:
        raise FileError(f"{error}: {missing}") from None
    if not has_names(sheet.header, []):
        raise sheet.fault(sheet.header_line or 1, missing)
    places = [[cell.lower() for cell in sheet.header].index(name) for name in names]
    for line, cells in sheet.rows():
        yield line, [from_cell(cells[place]) for place in places]


def sheet_of_records(
    name: str, records: Iterable[tuple[int, Mapping[Any, Any]]], unit: str = "line"
) -> Sheet:
    """Numbered records as a table, whose header is the keys of the first few."""
    records = iter(records)
    head = list(islice(records, HEAD))
    keys = dict.fromkeys(key for _, record in head for key in record)

    def rows() -> Iterator[Row]:
        for line, record in chain(head, records):
            if late := record.keys() - keys.keys():
                raise sheet.fault(line, f"{late.pop()!r} is a key that none of the first {HEAD} records has")
            yield line, [_text(record.get(key)) for key in keys] or [""]

    sheet = Sheet(name, [str(key) for key in keys], 0, rows(), unit=unit)
    return sheet


def _headers(rows: Sequence[Row], merit: Merit, separator: str) -> Iterator[tuple[int, int, list[str]]]:
    """The merit, line and cells of each row that may be the header. numpy writes one as a comment."""
    for place, (line, cells) in enumerate(rows):
        following = next((below for _, below in rows[place + 1 :] if not _not_data(below)), [])
        if separator == " ":
            cells = cells[1:] if cells[0] == "#" else cells
            if len(cells) != len(following):  # any sentence splits at its spaces
                continue
        if score := merit(cells, following):
            yield score, line, cells


def _below(sheet: Sheet) -> Sheet:
    """Go past the header."""
    for line, _ in sheet.below:
        if line == sheet.header_line:
            break
        sheet.leave_out(line, "above the header")
    return sheet


def _not_data(cells: list[str]) -> str | None:
    if _COMMENT.match(cells[0]):
        return "a comment"
    return "a ruled line" if all(_RULED.fullmatch(cell) for cell in cells if cell) and any(cells) else None


def _split(path: PathLike, lines: Iterable[str], separator: str) -> Iterator[Row]:
    """The rows that are not blank."""
    if separator == " ":
        lines = (line.strip() + "\n" for line in lines)
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if reader.line_num > line and _swallows_rows(row, separator):
                raise FileError(f"{path}, line {line}: a quote opens here, and takes in the rows below it")
            cells = list(map(str.strip, row))
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise FileError(f"{path}, line {line}: {error}; is a quote left open?") from None


def _swallows_rows(row: list[str], separator: str) -> bool:
    """A cell may have several lines, but none that has as many cells as the row."""
    inner = (line for cell in row for line in cell.split("\n")[1:] if line.strip())
    return any(line.count(separator) >= len(row) - 1 for line in inner)


def _json_records(path: PathLike, lines: Iterable[str]) -> Iterator[tuple[int, Mapping[str, Any]]]:
    decoder = json.JSONDecoder(parse_float=str)  # the digits give the rounding
    for line, text in enumerate(lines, 1):
        if not text.strip():
            continue
        try:
            record = decoder.decode(text)
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise FileError(f"{path}, line {line}: each line must be one whole JSON object")
        yield line, record


def _from_workbook(path: PathLike, merit: Merit, settings: Settings) -> Sheet:
    """The first sheet that has a header."""
    sheets = {name: rows for name, rows in _workbook_rows(path, settings).items() if rows}
    if not sheets:
        raise FileError(f"{path} is empty")
    for name, rows in sheets.items():
        if headers := list(_headers(rows[:HEAD], merit, ",")):
            _, line, header = max(headers, key=lambda each: each[0])
            others = [other for other in sheets if other != name]
            return _below(Sheet(str(path), header, line, iter(rows), unit="row", other_sheets=others))
    line, cells = next(iter(sheets.values()))[0]
    raise NoHeaderError(f"{path}, row {line}", ",".join(cells))


def _workbook_rows(path: PathLike, settings: Settings) -> dict[str, list[Row]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with zipfile.ZipFile(path) as archive:
            size = sum(member.file_size for member in archive.infolist())
            if size > MOST_WORKBOOK_BYTES:
                limit = size_text(MOST_WORKBOOK_BYTES)
                raise FileError(
                    f"{path} unpacks to {size_text(size)}, and the limit is {limit}; save it as CSV"
                )
            cells = sum(
                _cells_spanned(archive.read(name)) for name in archive.namelist() if "sheets/" in name
            )
        if cells > MOST_WORKBOOK_CELLS:
            raise FileError(
                f"{path} spans {cells:,} cells, and the limit is {MOST_WORKBOOK_CELLS:,}; "
                "delete any stray cell far from the table, or save it as CSV"
            )
        settings.require(5 * size, f"reading {path}", "saving it as CSV")
        book = CalamineWorkbook.from_path(str(path))
        grids = {
            name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in book.sheet_names
        }
    except OSError as error:
        raise FileError(f"cannot read {path}: {error.strerror or error}") from error
    except (zipfile.BadZipFile, CalamineError) as error:
        raise FileError(f"cannot read {path} as a workbook: {error}") from error
    return {name: _filled(grid) for name, grid in grids.items()}


def _cells_spanned(sheet: bytes) -> int:
    """From A1 to the last row and column of an .xlsx sheet that hold a value."""
    rows, letters = 0, set()
    for cell in _FILLED_CELL.finditer(sheet):
        rows = max(rows, int(cell[2]))
        letters.add(cell[1])
    columns = (reduce(lambda column, letter: 26 * column + letter - 64, each, 0) for each in letters)
    return rows * max(columns, default=0)


def _filled(grid: Iterable[Iterable[object]]) -> list[Row]:
    rows = ((line, list(map(_text, cells))) for line, cells in enumerate(grid, 1))
    return [(line, cells) for line, cells in rows if any(cells)]


def _text(value: object) -> str:
    """A value as CSV would hold it."""
    if isinstance(value, str):
        return value.strip()
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return join_words(map(str, value)) if isinstance(value, list | tuple) else str(value)
