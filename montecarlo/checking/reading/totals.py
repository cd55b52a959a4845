"""Rows that are not results of their own: totals, running totals and closing remarks."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from operator import add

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

    def may_be_total(row: Row, neighbour: Row) -> bool:
        if not labels:
            return len(counted) > 1 and row is rows[-1]
        return any(_is_vague(row[1][i], neighbour[1][i]) for i in labels)

    kept: list[Row] = []
    sums = [(0,) * len(counted)]  # of the first 0, 1, 2... rows kept
    last_total = 0  # how many had been kept by then

    def is_sum(counts: tuple[int, ...], start: int) -> bool:
        return len(kept) - start > 1 and any(counts) and tuple(map(add, sums[start], counts)) == sums[-1]

    for row in rows:
        counts = tuple(_count(columns, row, meaning) for meaning in counted)
        adds_up = is_sum(counts, 0) or is_sum(counts, last_total)
        if is_labelled_total(row[1]) or (adds_up and may_be_total(row, kept[-1])):
            columns.sheet.leave_out(row[0], TOTALS)
            last_total = len(kept)
        else:
            kept.append(row)
            sums.append(tuple(map(add, sums[-1], counts)))
    if not kept:
        raise columns.fault("there are no results below the header")
    if is_sum(sums[1], 1) and may_be_total(kept[0], kept[1]):
        columns.sheet.leave_out(kept.pop(0)[0], TOTALS)
    return kept


def _is_vague(label: str, usual: str) -> bool:
    return label != usual and plain(label) in _VAGUE_LABELS


def _count(columns: Columns, row: Row, meaning: str) -> int:
    with suppress(ValueError):  # it is reported when the row is read
        return columns.count(row[1][columns.index[meaning]])
    return 0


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
