"""Reading results, from a file or from Python. docs/check.md has the format."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import is_dataclass
from typing import Any

from montecarlo.checking.games.choice import figures_for
from montecarlo.checking.reading.columns import Columns
from montecarlo.checking.reading.each_game import read_each_game
from montecarlo.checking.reading.each_setting import read_each_setting
from montecarlo.checking.reading.headers import COUNTS, NO, OUTCOMES, WON, YES, Headers, plain
from montecarlo.checking.reading.totals import results_of
from montecarlo.checking.samples import Claim, Data
from solver.base.errors import FileError, RulesError
from solver.base.files import PathLike
from solver.base.reading import NoHeaderError, Sheet, read_sheet, sheet_of_records
from solver.base.settings import Settings
from solver.model.game import rules_of

Rows = Iterable[Any]  # records, or a data frame


def read_results(
    source: PathLike | Rows,
    claimed: Claim,
    games: int | None,
    meanings: Mapping[str, str],
    running_totals: bool,
    settings: Settings,
) -> Data:
    """Unless it says otherwise, a row is `games` games of what is `claimed`."""
    figures = figures_for(claimed, settings)
    headers = Headers(rules_of(claimed.game), (*figures.counts, *figures.cards), figures.endings, meanings)
    sheet = _sheet(source, headers, settings)
    columns = Columns(sheet, results_of(sheet, headers), headers, claimed, settings)
    is_chance = _is_chance(columns)
    outcome = _outcome(columns, is_chance)
    if outcome and not _is_each_game(columns, outcome, games):
        data = read_each_setting(columns, outcome, is_chance, games, running_totals)
    elif running_totals:
        raise RulesError("--running-totals needs rows of wins, rates or means, and these are single games")
    else:
        data = read_each_game(columns, outcome, is_chance, games)
    data.columns, data.notes = columns.report(), sheet.notes() + data.notes
    return data


def _sheet(source: PathLike | Rows, headers: Headers, settings: Settings) -> Sheet:
    if not isinstance(source, str | os.PathLike):
        return sheet_of_records("the rows", enumerate(_records(source), 1), "row")
    try:
        return read_sheet(source, headers.merit, settings)
    except NoHeaderError as error:
        start, words = repr(error.first[:60]), error.first.split()
        if len(words) > 3 and any(map(str.isalpha, words)) and any(word[0].isdigit() for word in words):
            raise FileError(
                f"{error}: this is not a table (it starts {start}); "
                "give --wins and --games, or a mean payoff as --rate"
            ) from None
        raise FileError(
            f"{error}: no header names a column of wins, rates or results (the file starts {start}); "
            "add one, such as wins or payoff, or use --column HEADER=wins"
        ) from None


def _records(rows: Any) -> Iterator[Mapping[Any, Any]]:
    if hasattr(rows, "itertuples"):  # pandas, whose index holds what a frame was grouped by
        frame = (
            rows.reset_index()
            if any(name not in (None, *rows.columns) for name in rows.index.names)
            else rows
        )
        names = list(frame.columns)
        yield from (dict(zip(names, row, strict=True)) for row in frame.itertuples(index=False, name=None))
        return
    if hasattr(rows, "iter_rows"):  # polars
        rows = rows.iter_rows(named=True)
    if isinstance(rows, Mapping | bytes) or not isinstance(rows, Iterable):
        raise RulesError(f"results must be a file name, records or a data frame, not {type(rows).__name__}")
    for row in rows:
        if isinstance(row, Mapping):
            yield row
        elif hasattr(row, "_asdict"):
            yield row._asdict()
        elif is_dataclass(row):
            yield {name: getattr(row, name) for name in row.__dataclass_fields__}
        else:
            raise RulesError(f"a record must be a dict, a named tuple or a dataclass, not {row!r:.60}")


def _is_chance(columns: Columns) -> bool | None:
    """Whether games are won or lost, which decides how numbers are read. A column of rules may change it."""
    claim = columns.claimed
    with suppress(FileError):  # it is reported when the row is read
        claim = columns.claim(columns.head[0], columns.claim_columns(one_game=True))
    return columns.is_chance(claim)


def _outcome(columns: Columns, is_chance: bool | None) -> str | None:
    """The column that gives the wins or payoffs. Rows that have a history or another figure need none."""
    found = [meaning for meaning in OUTCOMES if meaning in columns]
    figures = [name for name in (*columns.figures.counts, "history") if name in columns]
    if "rate" in found and plain(columns.header("rate")) in COUNTS and (figures or len(found) > 1):
        found.remove("rate")
    if not is_chance or not columns.figures.endings:
        found.sort(key=lambda meaning: meaning not in ("payoff", "mean"))
    if "history" in columns and found[:1] == ["result"] and not (is_chance and columns.figures.endings):
        return None  # the histories give the payoffs, whatever the words for them are
    if not (found or figures):
        raise columns.fault("no column holds wins, payoffs or results; use --column HEADER=wins, or =payoff")
    return found[0] if found else None


def _is_each_game(columns: Columns, outcome: str, games: int | None) -> bool:
    if outcome != "wins":
        return outcome in ("result", "payoff")
    words = set(map(plain, columns.cells(outcome, columns.head))) - {""}
    if any(word.isalpha() for word in words & (columns.headers.results | YES | NO)):
        return True
    is_counted = games or "games" in columns or "losses" in columns
    is_verb = plain(columns.header(outcome)) in WON
    return words <= YES | NO and (not is_counted or is_verb or "history" in columns)
