"""Tables on a terminal of any width, with no number broken if it can be helped."""

from dataclasses import replace

from rich import box
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from nextcard.text import plain
from solver.model.result import Table


def draw(table: Table) -> None:
    """On a terminal, cells wrap between words. If that is not enough, each row becomes a list."""
    screen = Console(highlight=False)
    columns, rows = list(table.columns), [list(row) for row in table.rows]
    if "Exactly" in columns and sum(_word_widths(columns, rows)) + 2 * len(columns) > screen.width:
        columns, rows = columns[:-1], [row[:-1] for row in rows]
        table = replace(table, notes=[*table.notes, "A wider terminal, or --json, shows the fractions."])
    if columns and sum(_word_widths(columns, rows)) + 2 * len(columns) > screen.width:
        columns, rows = [], [[*pair] for row in rows for pair in [*zip(columns, row, strict=True), ("", "")]]
    if table.title:
        screen.print(Text(plain(table.title), "bold"))
    if rows:
        drawn = Grid(box=box.SIMPLE_HEAD, show_header=bool(columns), show_edge=False, padding=(0, 1, 0, 0))
        for heading, width in zip(
            columns or [""] * len(rows[0]), _shares(columns, rows, screen.width), strict=True
        ):
            drawn.add_column(Text(plain(heading)), overflow="fold", width=width)
        for row in rows:
            drawn.add_row(*(Text(plain(cell)) for cell in row))
        screen.print(drawn)
    for note in table.notes:
        screen.print(Text(plain(note)))


def _word_widths(columns: list[str], rows: list[list[str]]) -> list[int]:
    cells = zip(*filter(None, [columns, *rows]), strict=True)
    return [max(map(len, " ".join(column).split()), default=1) for column in cells]


def _shares(columns: list[str], rows: list[list[str]], room: int) -> list[int]:
    """Each column gets its longest word, and then the least wanting get their whole cells."""
    widths = _word_widths(columns, rows)
    wants = [max(map(len, column)) for column in zip(*filter(None, [columns, *rows]), strict=True)]
    spare = room - sum(widths) - 2 * len(widths)
    if spare < 0:  # only a long fraction, or a tiny terminal
        widths[-1] = max(1, widths[-1] + spare)
    order = sorted(range(len(widths)), key=lambda i: wants[i] - widths[i])
    for done, i in enumerate(order):
        extra = max(0, min(wants[i] - widths[i], spare // (len(order) - done)))
        widths[i], spare = widths[i] + extra, spare - extra
    return widths
