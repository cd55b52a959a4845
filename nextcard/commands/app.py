"""The application that commands join, and the options that several of them have."""

import re
from collections.abc import Callable
from typing import Annotated

import typer

from nextcard.options import Answer, with_options

app = typer.Typer(
    help="Exact odds and optimal play for card-guessing games. Start with: nextcard solve hilo",
    add_completion=False,
    context_settings={"help_option_names": ["--help", "-h"]},
)
STRATEGIES = "hilo: random, simple, counting. yakelin: random, suit-first, rank-first, greedy. Also optimal"
ONE_STRATEGY = f"{STRATEGIES}, FILE.py:NAME, or a policy file."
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


@app.callback()
def _(
    version: Annotated[
        bool, typer.Option("--version", metavar=" ", callback=_version, help="Print the version.")
    ] = False,
) -> None:
    pass


def command(game: bool = True, formats: bool = True) -> Callable[[Callable[..., Answer]], None]:
    def register(function: Callable[..., Answer]) -> None:
        app.command()(with_options(function, game, formats))

    return register
