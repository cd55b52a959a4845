"""`cache`."""

from typing import Annotated

import typer

from nextcard import output
from nextcard.commands.app import app
from solver.base.settings import size_text
from solver.model.result import Table


@app.command()
def cache(
    clear: Annotated[bool, typer.Option("--clear", metavar=" ", help="Remove every entry.")] = False,
) -> None:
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
