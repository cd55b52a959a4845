"""`report`."""

from typing import Annotated

import typer

from nextcard.commands.app import command
from nextcard.options import Answer, Asked
from solver import RulesError
from solver.base.files import atomic


@command(game="optional", formats=False)
def report(
    asked: Asked,
    output: Annotated[str, typer.Option(metavar="FILE", help="The HTML file.")] = "report.html",
    ranks: Annotated[
        str | None, typer.Option(metavar="N", help="Without GAME: from 3 to 13; fewer is quicker.")
    ] = None,
    stake: Annotated[
        str | None, typer.Option(metavar="X", help="Price GAME as a bet of X, which the payoff includes.")
    ] = None,
) -> Answer:
    """A page to share and play. Without GAME, an article on hilo and yakelin."""
    if stake is not None and not asked.games:
        raise RulesError("--stake needs a GAME")
    with atomic(output) as file:
        if asked.games:
            from nextcard.report.game import game_page

            from fractions import Fraction
            file.write(game_page(asked.game("report"), stake and Fraction(stake), asked.options))
        else:
            from nextcard.report.article import article

            file.write(article(ranks, asked.options))
    print(f"Wrote {output}.")
    return []
