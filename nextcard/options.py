"""The options that commands share, and how a function becomes a command that has them."""

import inspect
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, fields
from typing import Annotated, Any

import typer

from nextcard import loading, output
from nextcard.progress import progress_on_stderr
from solver import Game, RulesError
from solver.base.settings import Options, Settings
from solver.games.catalog import GAMES
from solver.model.game import option_text
from solver.model.result import Displayed
from solver.model.strategy import Strategy

Answer = Displayed | Sequence[Displayed]


def option(kind: Any, meaning: str, *names: str, **details: Any) -> Any:
    return Annotated[kind, typer.Option(*names, help=meaning, **details)]


def _parameter(name: str, annotation: Any, default: Any) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=annotation, default=default)


def _rule_parameters() -> Iterator[inspect.Parameter]:
    """An option for each field of each built-in game."""
    rules = {field.name: field for game in GAMES.values() for field in fields(game)}
    for name, field in rules.items():
        owners = [title for title, game in GAMES.items() if hasattr(game, name)]
        panel, meaning = f"Rules of {' and '.join(owners)}", field.metadata["meaning"]
        flag, _, default = option_text(GAMES[owners[0]], name, field.default or True).partition(" ")
        if isinstance(field.default, bool):
            yield _parameter(name, option(bool, meaning, flag, metavar=" ", rich_help_panel=panel), False)
        else:
            metavar = "N|A..B" if isinstance(field.default, int) else "TEXT"
            details = {"rich_help_panel": panel, "metavar": metavar}
            yield _parameter(
                name, option(str | None, f"{meaning} By default {default}.", flag, **details), None
            )


def _work(name: str, kind: Any, default: Any, meaning: str, *names: str, **details: Any) -> inspect.Parameter:
    return _parameter(
        name, option(kind, meaning, *names, rich_help_panel="Output and work", **details), default
    )


RULES = list(_rule_parameters())
GAME = [
    _parameter(
        "game",
        Annotated[str, typer.Argument(metavar="GAME", help="hilo, yakelin, or FILE.py:NAME for your own.")],
        inspect.Parameter.empty,
    ),
    *RULES,
    _parameter(
        "own_rules",
        option(
            list[str] | None,
            "Set one of its fields.",
            "--set",
            metavar="NAME=VALUE",
            rich_help_panel="Rules of your own game",
        ),
        None,
    ),
]
FORMATS = [
    _work("as_json", bool, False, "Print JSON.", "--json", metavar=" "),
    _work("as_csv", bool, False, "Print CSV.", "--csv", metavar=" "),
]
WORK = [
    _work("jobs", int | None, None, "Threads; by default one a core.", metavar="N"),
    _work("max_memory", str | None, None, "Such as 4GB; by default most of what is free.", metavar="SIZE"),
    _work(
        "max_states",
        int | None,
        None,
        f"Where the general engine stops; by default {Settings.max_states:,}.",
        metavar="N",
    ),
    _work("no_cache", bool, False, "Neither read nor write the cache.", "--no-cache", metavar=" "),
]


@dataclass(frozen=True)
class Asked:
    """What the shared options ask for: a game for each value of any range, and how to work."""

    games: list[Game]
    options: Options

    def game(self, what: str) -> Game:
        if len(self.games) > 1:
            raise RulesError(f"{what} takes one set of rules, not a range")
        return self.games[0]

    def strategies(self, text: str) -> list[Strategy]:
        return loading.strategies(self.games[0], text)

    def strategy(self, text: str, what: str) -> Strategy:
        first, *others = self.strategies(text)
        if others:
            raise RulesError(f"{what} takes one strategy, not {text}")
        return first

    def pairs(self, text: str) -> list[tuple[Game, Strategy]]:
        strategies = self.strategies(text)
        return [(game, strategy) for game in self.games for strategy in strategies]


def with_options(function: Callable[..., Answer], game: bool, formats: bool) -> Callable[..., int]:
    """Give a function of (`Asked`, its own options) the shared options, and print what it returns."""

    def command(**given: Any) -> int:
        as_json, as_csv = given.pop("as_json", False), given.pop("as_csv", False)
        if as_json and as_csv:
            raise RulesError("give --json or --csv, not both")
        options = Options(cache=not given.pop("no_cache"))
        limits = {key: given.pop(key) for key in ("jobs", "max_memory", "max_states")}
        options.update({key: value for key, value in limits.items() if value is not None})  # type: ignore[typeddict-item]
        Settings(**options)
        # What the user's own code prints must not spoil the answer.
        with progress_on_stderr() as progress, redirect_stdout(sys.stderr if formats else sys.stdout):
            rules = {each.name: given.pop(each.name) for each in RULES} if game else {}
            games = loading.games(given.pop("game"), rules, given.pop("own_rules") or []) if game else []
            answer = function(Asked(games, {**options, "progress": progress}), **given)
        output.show(answer, "json" if as_json else "csv" if as_csv else "table")
        return int(not getattr(answer, "consistent", True))

    own = [p.replace(kind=p.KEYWORD_ONLY) for p in inspect.signature(function).parameters.values()][1:]
    parameters = [*GAME[:1] * game, *own, *GAME[1:] * game, *FORMATS * formats, *WORK]
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {each.name: each.annotation for each in parameters}
    command.__doc__, command.__name__ = function.__doc__, function.__name__
    return command
