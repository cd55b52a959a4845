"""The parser of one command line. Only the command that it names is imported and built, to save time."""

from collections.abc import Sequence
from importlib import import_module

import click

from nextcard import usage
from nextcard.commands.app import COMMANDS

MODULES = ("solving", "sampling", "playing", "structure", "pages", "upkeep")  # in the order of --help


def parser(words: Sequence[str]) -> click.Command:
    group = usage.Group(
        commands=[COMMANDS[name](usage.game_named(words)) for name in _command_names(words[0])],
        help="Exact odds and optimal play for card games. Start with: nextcard solve hilo",
        context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 110},
    )
    with_version = click.version_option(
        package_name="nextcard", message="nextcard %(version)s", help="Print the version."
    )
    return with_version(group)


def _command_names(wanted: str) -> list[str]:
    """The one that is `wanted`, or if there is none such, all of them."""
    for module in MODULES:
        import_module(f"nextcard.commands.{module}")
        if wanted in COMMANDS:
            return [wanted]
    return list(COMMANDS)
