"""The whole optimal policy as a file, and such a file as a strategy. docs/policy.md gives the format.

A row names its position by a history that leads there, so it means the same whatever the solver merges.
"""

import csv
import io
import json
import shlex
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Unpack

from solver.base.errors import FileError, HistoryError, StrategyError
from solver.base.files import PathLike, as_cell, atomic, from_cell, read_text
from solver.base.number import fraction_text
from solver.base.settings import Options, Settings
from solver.engine.listing import best_moves
from solver.engine.route import listed_engine
from solver.model.cards import words
from solver.model.game import Game, title_of
from solver.model.positions import describe, following, key_of, start_of
from solver.model.result import Result, Table
from solver.model.steps import State
from solver.model.strategy import OPTIMAL, Strategy
from solver.questions.history import read

COLUMNS = ("game", "history", "position", "best", "value", "decimal")
SUFFIXES = (".csv", ".jsonl")


@dataclass(frozen=True)
class PolicyFile(Result):
    output: str
    positions: int

    def tables(self) -> list[Table]:
        return [Table(notes=[f"Wrote the best moves of {self.positions:,} positions to {self.output}."])]


def write_policy(game: Game, output: PathLike, **options: Unpack[Options]) -> PolicyFile:
    """Write every position's best moves, one for each set that play alike, as `.csv` or `.jsonl`."""
    as_csv, title, written = _suffix(output) == ".csv", title_of(game), 0
    with atomic(output) as file:
        writer, engine = csv.writer(file), listed_engine(game, OPTIMAL, Settings(**options))
        if as_csv:
            writer.writerow(COLUMNS)
        for position, history, best, value in best_moves(engine):
            row = title, history, describe(game, position), best, fraction_text(value), float(value)
            if as_csv:
                writer.writerow(as_cell(shlex.join(x) if isinstance(x, list) else str(x)) for x in row)
            else:
                file.write(json.dumps(dict(zip(COLUMNS, row, strict=True))) + "\n")
            written += 1
    return PolicyFile(game, str(output), written)


@dataclass(frozen=True)
class _Listed:
    game: Game
    best: dict[Hashable, frozenset[Hashable]]  # a reduced position -> where its best moves lead

    def __call__(self, game: Game, at: State) -> dict[str, int]:
        if game != self.game:
            raise StrategyError(f"the policy file is for {title_of(self.game)}, not {title_of(game)}")
        if (targets := self.best.get(key_of(game, at))) is None:
            raise StrategyError(f"the policy file has no row for {describe(game, at)}")
        return {move: 1 for move, after in following(game, at).items() if key_of(game, after) in targets}


def read_policy(game: Game, file: PathLike) -> Strategy:
    """A policy file as a fixed strategy, which picks evenly among a row's moves."""
    best, states = dict[Hashable, frozenset[Hashable]](), {(): start_of(game)}
    for line, (title, history, moves) in _rows(file):
        try:
            if title != title_of(game):
                raise HistoryError(f"it is for {title}, not {title_of(game)}")
            at = _replay(game, tuple(history), states)
            targets = frozenset(key_of(game, following(game, at)[read(game, at, move)]) for move in moves)
            if not targets or best.setdefault(key_of(game, at), targets) != targets:
                raise HistoryError("an earlier row plays it otherwise" if targets else "it has no best move")
        except HistoryError as error:
            raise FileError(f"{file}, line {line}: {error}") from None
    return Strategy(Path(file).name, _Listed(game, best), key_of, sees="position")


def _replay(game: Game, history: tuple[str, ...], states: dict[Any, State]) -> State:
    known = next(length for length in range(len(history), -1, -1) if history[:length] in states)
    at = states[history[:known]]
    for length in range(known, len(history)):
        at = states[history[: length + 1]] = following(game, at)[read(game, at, history[length])]
    return at


def _rows(path: PathLike) -> Iterator[tuple[int, tuple[str, list[str], list[str]]]]:
    """Each row's line, and its game, history and best moves."""
    as_csv, lines, line = _suffix(path) == ".csv", io.StringIO(read_text(path), newline=None).readlines(), 1
    try:
        if as_csv:  # a spreadsheet may add lines above the header, and choose another separator
            titles = next((i for i, text in enumerate(lines) if "history" in text.lower()), 0)
            rows = csv.reader(lines[titles:], delimiter=max(",;\t", key=lines[titles].count))
            header = [name.strip().lower() for name in next(rows)]
            places = [header.index(name) for name in ("game", "history", "best")]
            for row in rows:
                line = titles + rows.line_num
                if any(map(str.strip, row)):
                    title, history, best = (from_cell(row[place]).strip() for place in places)
                    yield line, (title, shlex.split(history), shlex.split(best))
        else:
            for line, text in enumerate(lines, 1):
                if text.strip():
                    record = json.loads(text)
                    yield line, (record["game"], words(record["history"]), words(record["best"]))
    except (ValueError, LookupError, TypeError, csv.Error):
        raise FileError(f"{path}, line {line}: a policy row needs game, history and best") from None


def _suffix(path: PathLike) -> str:
    if (suffix := Path(path).suffix.lower()) not in SUFFIXES:
        raise FileError(f"a policy file must end in .csv or .jsonl, not {str(path)!r}")
    return suffix
