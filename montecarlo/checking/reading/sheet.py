"""Finding the table in a text file, whatever its encoding, its separator and the lines around it."""

import csv
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice, pairwise

from montecarlo.checking.reading.columns import LOST, NO, OUTCOMES, WON, YES, Headers, plain
from solver.base.errors import FileError
from solver.base.files import PathLike, read_text

SEPARATORS = ",;\t| "
_HEAD = 60  # the header is among this many rows
_NUMERIC = re.compile(r"[+-]?[\d.,' \u00a0\u202f]*\d[.,]?(e[+-]?\d+)?\s*%?")
_SUMMARY = re.compile(r"(grand )?(totals?|sum|mean|average|overall)\W*", re.IGNORECASE)


@dataclass
class Sheet:
    path: PathLike
    text: str
    separator: str
    header: list[str]
    header_line: int
    skipped: int = 0  # rows of totals, and closing remarks

    def fault(self, line: int, problem: str) -> FileError:
        return FileError(f"{self.path}, line {line}: {problem}")

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row of data with its line number, as wide as the header."""
        width, remark = len(self.header), None
        is_data = any(plain(name) in WON | LOST for name in self.header) and width == 1
        for line, cells in _rows(self.path, self.text, self.separator):
            if line <= self.header_line or (cells == self.header and not is_data):
                continue
            first = cells[0] or next(filter(None, cells))
            if first[0] > "9" and plain(first) not in WON:  # the quick test spares most rows the rest
                if _SUMMARY.fullmatch(first):
                    self.skipped += 1
                    continue
                if width > 1 and not any(cells[1:]) and " " in first and plain(first) not in LOST:
                    self.skipped, remark = self.skipped + 1, remark or (line, first)
                    continue
            if remark:
                raise self.fault(remark[0], f"{remark[1][:40]!r} is not a row of the table")
            if len(cells) != width:
                if any(cells[width:]):
                    raise self.fault(line, f"there are {len(cells)} cells, but the header has {width}")
                cells = (cells + [""] * width)[:width]
            yield line, cells


def read_sheet(path: PathLike, headers: Headers) -> Sheet:
    """The header is the row that names the most columns, best of all with a row of results below it."""
    text, best, found = read_text(path), None, None
    for separator in SEPARATORS:
        head = list(islice(_rows(path, text[:100_000], separator), _HEAD))
        for (line, cells), (_, following) in pairwise([*head, (0, [])]):
            meanings = [headers.meaning(cell) for cell in cells]
            outcomes = [i for i, meaning in enumerate(meanings) if meaning in OUTCOMES]
            if not outcomes or any(_NUMERIC.fullmatch(cell) for cell in cells):
                continue
            if all(plain(cells[i]) in WON for i in outcomes) and _is_data(cells, following, outcomes[0]):
                break
            fits = any(_is_outcome(following[i]) for i in outcomes if i < len(following))
            if separator == " " and not (fits and len(cells) == len(following)):
                continue
            merit = (
                fits,
                separator != " ",
                sum(meaning != "ignore" for meaning in meanings),
                -line,
                len(cells),
            )
            if best is None or merit > best:
                best, found = merit, Sheet(path, text, separator, cells, line)
    if found is None:
        lines = (row for row in enumerate(text[:100_000].splitlines(), 1) if row[1].strip())
        line, first = next(lines, (0, ""))
        if not line:
            raise FileError(f"{path} is empty")
        raise FileError(
            f"{path}, line {line}: no header names a column of wins, rates or results (the file starts "
            f"{first[:60]!r}); add one, or use --column HEADER=wins"
        )
    return found


def _is_data(cells: list[str], following: list[str], column: int) -> bool:
    """Whether a row with the word "win" is a game that was won, in a file that has no header."""
    if column >= len(following):
        return len(cells) == 1
    return plain(following[column]) in WON | LOST and (len(cells) == 1 or plain(cells[column]) == "win")


def _is_outcome(cell: str) -> bool:
    return bool(_NUMERIC.fullmatch(cell.lower())) or plain(cell) in WON | LOST | YES | NO


def _rows(path: PathLike, text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that are neither blank nor comments."""
    reader = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        for row in reader:
            cells = list(map(str.strip, row))
            if any(cells) and not (cells[0][:1] in "#`" and _is_comment(cells)):
                yield reader.line_num, cells
    except csv.Error as error:
        raise FileError(f"{path}, line {reader.line_num}: {error}") from None


def _is_comment(cells: list[str]) -> bool:
    """Unlike the headers "#" and "# games", and errors such as "#N/A"."""
    return not any(cells[1:]) and cells[0][1:2] in ("", " ", "#", "`")
