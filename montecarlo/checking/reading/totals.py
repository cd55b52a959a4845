"""Rows that are not results of their own: totals, running totals and closing remarks."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise

from montecarlo.checking.reading.columns import Columns
from montecarlo.checking.reading.headers import Headers, plain
from montecarlo.checking.samples import Sample
from solver.base.reading import Row, Sheet

TOTALS = "a row of totals"
_TOTAL = r"(?:grand |sub-?)?totals?|overall"
_LABEL = re.compile(rf"^\W*(?:{_TOTAL})\b(?: *\(.*\))?\W*$", re.IGNORECASE)
_FIRST_LABEL = re.compile(rf"{_LABEL.pattern}|^(?:sum|mean|average|avg)\W*$", re.IGNORECASE)
_VAGUE_LABELS = {"", "all", "any", "sum", "combined", "-", "*"}


def results_of(sheet: Sheet, headers: Headers) -> Iterator[Row]:
    """The rows but those that start as totals do, and any sentences below the table."""
    remark: Row | None = None
    ordinary = set[str]()  # first cells: the quick test spares most rows the rest
    is_wide = len(sheet.header) > 1
    for row in sheet.rows():
        line, cells = row
        first = cells[0] or next(filter(None, cells), "")
        if first not in ordinary and not first.isdecimal():
            if _FIRST_LABEL.match(first):
                sheet.leave_out(line, TOTALS)
                continue
            if is_wide and " " in first and not any(cells[1:]) and plain(first) not in headers.results:
                sheet.leave_out(line, "a remark")
                remark = remark or row
                continue
            if len(ordinary) < 1000 and (" " not in first or plain(first) in headers.results):
                ordinary.add(first)
        if remark:
            raise sheet.fault(remark[0], f"{remark[1][0][:40]!r} is not a row of the table")
        yield row


def is_labelled_total(cells: Sequence[str]) -> bool:
    return any(map(_LABEL.match, cells))


def without_totals(columns: Columns, rows: list[Row]) -> list[Row]:
    """Leave out each row that is labelled as a total, or whose counts are the sums of other rows'."""
    counted = [meaning for meaning in ("games", "wins", "losses") if meaning in columns]
    numbers = {columns.index[meaning] for meaning in (*counted, "rate", "mean") if meaning in columns}
    labels = [i for i in range(len(columns.sheet.header)) if i not in numbers]
    labels = [i for i in labels if any(cells[i] for _, cells in rows)]
    counts = {line: _counts(columns, cells, counted) for line, cells in rows}

    def is_total(row: Row, others: Sequence[Row]) -> bool:
        if len(others) < 2 or not any(counts[row[0]] or ()):
            return False
        if labels and not any(_is_vague(row[1][i], others[-1][1][i]) for i in labels):
            return False
        if not labels and (len(counted) < 2 or row is not rows[-1]):
            return False
        parts = [counts[line] for line, _ in others]
        return all(parts) and counts[row[0]] == [sum(column) for column in zip(*parts, strict=True)]

    kept: list[Row] = []
    since_total: list[Row] = []
    for row in rows:
        if is_labelled_total(row[1]) or is_total(row, since_total) or is_total(row, kept):
            columns.sheet.leave_out(row[0], TOTALS)
            since_total = []
        else:
            kept.append(row)
            since_total.append(row)
    if kept and is_total(kept[0], kept[1:]):
        columns.sheet.leave_out(kept.pop(0)[0], TOTALS)
    if not kept:
        raise columns.fault("there are no results below the header")
    return kept


def _is_vague(label: str, usual: str) -> bool:
    return label != usual and plain(label) in _VAGUE_LABELS


def _counts(columns: Columns, cells: list[str], meanings: Sequence[str]) -> list[int]:
    with suppress(ValueError):  # it is reported when the row is read
        return [columns.count(cells[columns.index[meaning]]) for meaning in meanings]
    return []


def continued(samples: Sequence[Sample], is_chance: bool) -> set[int]:
    """The places of the samples whose games may all be among those of the next sample of their kind."""
    places: dict[object, list[int]] = {}
    for place, sample in enumerate(samples):
        places.setdefault((sample.claim, sample.given), []).append(place)
    pairs = (pair for each in places.values() for pair in pairwise(each))
    return {first for first, second in pairs if _may_go_on(samples[first], samples[second], is_chance)}


def _may_go_on(first: Sample, second: Sample, is_chance: bool) -> bool:
    games, wins, slack = second.games - first.games, second.total - first.total, first.slack + second.slack
    return games > 0 and (not is_chance or -slack <= wins <= games + slack)
