"""`report`."""

from typing import Annotated

import typer

from nextcard.commands.app import command
from nextcard.options import Answer, Asked


@command(game=False, formats=False)
def report(
    asked: Asked,
    output: Annotated[str, typer.Option(metavar="FILE", help="The HTML file.")] = "report.html",
    ranks: Annotated[int, typer.Option(metavar="N", help="Ranks, from 3 to 13; fewer is quicker.")] = 13,
) -> Answer:
    """All of it, with figures, in one HTML file."""
    from nextcard.report import report

    report(output, ranks, asked.options)
    print(f"Wrote {output}.")
    return []
