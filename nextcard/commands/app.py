"""The application that commands join, and the options that several of them have."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Any

import typer

from nextcard import usage
from nextcard.options import Answer, NeedsGame, with_options

# Each command's name, and what makes its function from the game that the command line names.
COMMANDS: dict[str, Callable[[str | None], Callable[..., int | None]]] = {}
STRATEGIES = usage.STRATEGIES
ONE_STRATEGY = f"{STRATEGIES}. Or FILE.py:NAME, or a policy file."
Strategies = Annotated[
    str, typer.Option(metavar="NAMES", help=f"{ONE_STRATEGY} Several with commas, or all.")
]
Plot = Annotated[str | None, typer.Option(metavar="FILE", help="Draw it too, as .png, .svg or .pdf.")]
Seed = Annotated[int | None, typer.Option(metavar="S", help="Repeat an earlier run.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster.")]


def count(text: str) -> int:
    """People write big counts as 1e6 or 1,000,000."""
    if not (
        match := re.fullmatch(r"(-?[0-9]+)(?:e([0-9]{1,2}))?", re.sub(r"[,_](?=[0-9]{3})", "", str(text)))
    ):
        raise typer.BadParameter(f"{text!r} is not a whole number")
    return int(match[1]) * int(10 ** int(match[2] or 0))


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("nextcard", version("nextcard"))
        raise typer.Exit


def _main(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    """Exact odds and optimal play for card games. Start with: nextcard solve hilo"""


def command(game: NeedsGame = True, formats: bool = True) -> Callable[[Callable[..., Answer]], None]:
    """Register a function of (`Asked`, its own options). It is given the shared options too."""

    def register(function: Callable[..., Answer]) -> None:
        COMMANDS[function.__name__] = partial(with_options, function, game, formats)

    return register


def plain_command(function: Callable[..., None]) -> None:
    """Register a function that has only its own options, and prints for itself."""
    COMMANDS[function.__name__] = lambda named: function


def parser(words: Sequence[str]) -> Any:
    """The parser of this command line. Building only the command that it names saves time."""
    settings = {"help_option_names": ["--help", "-h"], "max_content_width": 110}
    app = typer.Typer(cls=usage.Group, add_completion=False, rich_markup_mode=None, context_settings=settings)
    app.callback()(_main)
    for name in words[:1] if words[0] in COMMANDS else COMMANDS:
        app.command(cls=usage.Command)(COMMANDS[name](usage.game_named(words)))
    return typer.main.get_command(app)
