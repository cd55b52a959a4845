"""`games` and `cache`."""

import inspect
from typing import Annotated

from nextcard import output
from nextcard.commands.app import plain_command
from nextcard.parameters import Option
from nextcard.usage import rule_rows, strategy_names
from solver.base.settings import size_text
from solver.games.catalog import GAMES
from solver.model.result import Table


@plain_command
def games() -> None:
    """Which games are built in, with what rules and strategies?"""
    tables = []
    for name, game in GAMES.items():
        summary = (inspect.getdoc(game) or "").partition("\n")[0]
        notes = [f"Strategies: {strategy_names(name)}."]
        tables.append(Table(f"{name}: {summary}", rows=rule_rows(name), notes=notes))
    output.show_tables([*tables, Table(notes=["For a game of your own, give FILE.py:NAME as GAME."])])


@plain_command
def cache(clear: Annotated[bool, Option(help="Remove every entry.")] = False) -> None:
    """See or clear the cache."""
    from solver.base import cache

    limit = cache.limit()
    if clear:
        cache.clear()
    sizes = [status.st_size for status in cache.entries().values()]
    rows = [
        ("Folder", f"{cache.folder()} (NEXTCARD_CACHE)"),
        ("Entries", f"{len(sizes):,}"),
        ("Size", size_text(sum(sizes))),
        ("Limit", f"{size_text(limit)} (NEXTCARD_CACHE_LIMIT)"),
    ]
    output.show_tables([Table(rows=rows)])
