"""The parser of one command line. Only the command that it names is imported and built, to save time."""

from collections.abc import Sequence
from importlib import import_module
from typing import Annotated, Any

import typer

from nextcard import usage
from nextcard.commands.app import COMMANDS

MODULES = ("solving", "sampling", "playing", "structure", "pages", "upkeep")  # in the order of --help


def parser(words: Sequence[str]) -> Any:
    settings = {"help_option_names": ["--help", "-h"], "max_content_width": 110}
    app = typer.Typer(cls=usage.Group, add_completion=False, rich_markup_mode=None, context_settings=settings)
    app.callback()(_main)
    for name in command_names(words[0]):
        app.command(cls=usage.Command)(COMMANDS[name](usage.game_named(words)))
    return typer.main.get_command(app)


def command_names(wanted: str = "") -> list[str]:
    """The one that is `wanted`, or if there is none such, all of them."""
    for module in MODULES:
        import_module(f"nextcard.commands.{module}")
        if wanted in COMMANDS:
            return [wanted]
    return list(COMMANDS)


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print("nextcard", version("nextcard"))
        raise typer.Exit


def _main(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Print the version.")] = False,
) -> None:
    """Exact odds and optimal play for card games. Start with: nextcard solve hilo"""
