"""`states`, `formula` and `export`."""

from dataclasses import replace
from typing import Annotated

import solver
from nextcard.commands.app import ONE_STRATEGY, STRATEGIES, command
from nextcard.options import Answer, Asked
from nextcard.parameters import Option
from solver.model.result import Table


@command()
def states(asked: Asked) -> Answer:
    """How many states are there?"""
    return [solver.states(game, **asked.options) for game in asked.games]


@command()
def formula(
    asked: Asked,
    strategy: Annotated[str, Option(metavar="NAMES", help=f"{STRATEGIES}.")] = "optimal",
    variable: Annotated[str, Option(flag="--in", metavar="suits|ranks", help="The variable.")] = "suits",
    latex: Annotated[bool, Option(help="Print only the formula, as LaTeX. JSON always has it.")] = False,
) -> Answer:
    """Is there a closed form?"""
    found = [solver.formula(*pair, variable, **asked.options) for pair in asked.pairs(strategy)]
    return [replace(each, _table=Table(notes=[each.latex])) for each in found] if latex else found


@command()
def export(
    asked: Asked,
    output: Annotated[str, Option(metavar="FILE", help="Storm's .drn, or scipy's .npz.")],
    strategy: Annotated[str | None, Option(metavar="NAME", help=f"Write its chain. {ONE_STRATEGY}")] = None,
) -> Answer:
    """Give me the Markov chain, or without --strategy the decision process."""
    played = None if strategy is None else asked.strategy(strategy, "export")
    return [solver.export(asked.game("export"), output, strategy=played, **asked.options)]
