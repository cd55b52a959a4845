"""Laying out a move for each situation as small grids, from nothing but the situations' own words.

"7 showing, call 2" and "J showing, call 3" share a pattern, and differ in two figures. Each pattern is a
grid, with one figure for its rows and one for its columns.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from solver.model.result import Table

FIGURE = re.compile(r"(?<![\w/.])(-?[0-9]+(?:/[0-9]+)?|[AJQK]|(?:[0-9]+|[AJQK])[CDHS])(?![\w/])")
WORD = re.compile(r"\b[A-Za-z]+")  # not the letters that follow a figure, as in 10H or 5k
ORDER = {"A": 1, "J": 11, "Q": 12, "K": 13}
MOST_COLUMNS = 13
WIDE = 72  # characters of moves in a row, past which they are cut to their first letters
Cells = Mapping[tuple[str, ...], set[str]]  # the moves made, by figures


def grids(moves: Iterable[tuple[str, str]]) -> list[Table]:
    """From pairs of a situation's words and its move."""
    patterns = defaultdict[tuple[str, ...], dict[tuple[str, ...], set[str]]](lambda: defaultdict(set))
    for words, move in moves:
        parts = FIGURE.split(words)
        patterns[tuple(parts[::2])][tuple(parts[1::2])].add(move)
    tables = [table for pattern, cells in patterns.items() for table in _of_pattern(pattern, cells)]
    single = [table.rows[0] for table in tables if not table.title]
    grids = [table for table in tables if table.title]
    return [Table("", ("Situation", "Move"), single), *grids] if single else grids


def _of_pattern(pattern: Sequence[str], cells: Cells) -> list[Table]:
    places = range(len(pattern) - 1)
    values = [_in_order({figures[place] for figures in cells}) for place in places]
    axes = [place for place in places if len(values[place]) > 1]
    for place in sorted(axes, key=lambda place: len(values[place])):
        others = [axis for axis in axes if axis != place]
        if all(len(moves) == 1 for moves in _by(cells, others).values()):
            axes = others
    words = [own[0] if len(own) == 1 else f"[{_span(own)}]" for own in values]
    if not axes:
        return [Table(rows=[(_filled(pattern, words), _either(_by(cells, [])[()]))])]

    row, *rest = sorted(axes, key=lambda place: -len(values[place]))
    column = next((place for place in rest if len(values[place]) <= MOST_COLUMNS), None)
    if column is not None and column < row and len(values[row]) <= MOST_COLUMNS:
        row, column = column, row  # as the words have them
    across = [] if column is None else [column]
    pages = [place for place in axes if place not in (row, column)]
    by_page = defaultdict[tuple[str, ...], dict[tuple[str, ...], set[str]]](dict)
    for figures, moves in _by(cells, [*pages, row, *across]).items():
        by_page[figures[: len(pages)]][figures[len(pages) :]] = moves
    tables = []
    for page, own in by_page.items():
        shown = dict(enumerate(words)) | dict(zip(pages, page, strict=True)) | {row: "[row]"}
        shown |= dict.fromkeys(across, "[column]")
        tables.append(_grid(_filled(pattern, list(shown.values())), own))
    return tables


def _grid(title: str, cells: Cells) -> Table:
    rows = _in_order({figures[0] for figures in cells})
    heads = _in_order({figures[1] for figures in cells if len(figures) > 1})
    moves = sorted(set().union(*cells.values()))
    short = _initials(moves) if len(heads) * (2 + max(map(len, moves))) > WIDE else {}

    def cell(*figures: str) -> str:
        return _either({short.get(move, move) for move in cells.get(figures, ())})

    lines = {row: [cell(row, head) for head in heads] or [cell(row)] for row in rows}
    merged = [(_span(list(run)), *line) for line, run in groupby(rows, lines.__getitem__)]
    legend = ", ".join(f"{letters} {move}" for move, letters in short.items() if letters != move)
    return Table(title, ("", *(heads or ["Move"])), merged, [f"{legend}."] if legend else [])


def _by(cells: Cells, places: Sequence[int]) -> dict[tuple[str, ...], set[str]]:
    found = defaultdict[tuple[str, ...], set[str]](set)
    for figures, moves in cells.items():
        found[tuple(figures[place] for place in places)] |= moves
    return found


def _initials(moves: Sequence[str]) -> dict[str, str]:
    """The fewest first letters that tell the moves apart, or nothing if that is all of them."""
    for length in range(1, max(map(len, moves))):
        short = {move: _cut(move, length) for move in moves}
        if len(set(short.values())) == len(moves):
            return short
    return {}


def _cut(move: str, length: int) -> str:
    """A move with a number in it loses only the ends of its words, so that the number stays whole."""
    if not any(map(str.isnumeric, move)):
        return move[:length].capitalize()
    return WORD.sub(lambda word: word[0][:length].capitalize(), move)


def _in_order(figures: Iterable[str]) -> list[str]:
    def size(figure: str) -> tuple[float, str]:
        top, _, bottom = figure.rstrip("CDHS").partition("/")
        return ORDER.get(top) or float(top) / (float(bottom or 1) or 1), figure

    return sorted(figures, key=size)


def _span(figures: Sequence[str]) -> str:
    return figures[0] if len(figures) == 1 else f"{figures[0]} to {figures[-1]}"


def _either(moves: Iterable[str]) -> str:
    """More than one only where `describe` gives different situations the same words."""
    return " / ".join(sorted(moves))


def _filled(pattern: Sequence[str], figures: Sequence[str]) -> str:
    return "".join(words + figure for words, figure in zip(pattern, [*figures, ""], strict=True))
