"""`--help`. Given a game, it shows the rules and strategies of that game alone."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import Field, fields
from typing import Any

import click

from solver.base.errors import flag_of
from solver.games.catalog import GAMES
from solver.model.game import value_text
from solver.model.strategy import strategies_of

STRATEGIES = "{strategies}"  # in an option's help, it stands for the names of the game's strategies
Row = tuple[str, str]  # an option as it is typed, and what it means
_SET = ("--set NAME=VALUE", "Set one of its fields. A number may be a range, 1..5, or a list, 1,2,5.")


def game_named(words: Sequence[str]) -> str | None:
    """The game of the catalog that a command line names, before it is parsed."""
    return next((word for word in words if word in GAMES), None)


def rule_rows(name: str) -> list[Row]:
    return [_rule_row(rule) for rule in fields(GAMES[name])]


def strategy_names(name: str) -> str:
    game: Any = GAMES[name]()
    return ", ".join(strategies_of(game))


def _rule_row(rule: Field[Any]) -> Row:
    flag, meaning = flag_of(rule.name), rule.metadata["meaning"]
    if isinstance(rule.default, bool):
        return flag, meaning
    is_number = isinstance(rule.default, int) or int in getattr(rule.type, "__args__", ())[:1]
    usage = f"{flag} N|A..B" if is_number and not isinstance(rule.default, tuple) else f"{flag} TEXT"
    return usage, meaning if rule.default is None else f"{meaning} By default {value_text(rule.default)}."


def _option_row(option: Any) -> Row:
    usage = ", ".join(sorted(option.opts, key=len))
    meaning = option.help or ""
    if option.is_flag:
        return usage, meaning
    if option.required:
        meaning += " Required."
    elif isinstance(option.default, str | int | float):
        meaning += f" By default {option.default}."
    return f"{usage} {option.metavar or 'TEXT'}", meaning


def _argument_name(argument: Any) -> str:
    name = (argument.metavar or argument.name.upper()).strip("[]")
    return name if argument.nargs == 1 else f"{name}..."


def _write(formatter: Any, sections: dict[str, list[Row]]) -> None:
    for title, rows in sections.items():
        if rows:
            with formatter.section(title):
                formatter.write_dl(rows)


class Group(click.Group):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(self.commands)  # not sorted

    def format_options(self, ctx: Any, formatter: Any) -> None:
        _write(formatter, {"Options": [_option_row(option) for option in self.get_params(ctx)]})
        self.format_commands(ctx, formatter)


class Command(click.Command):
    game: str | None = None

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        self.game = game_named(args)
        return super().parse_args(ctx, args)

    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        arguments = [each for each in self.params if each.param_type_name == "argument"]
        names = [_argument_name(each) if each.required else f"[{_argument_name(each)}]" for each in arguments]
        return [*names, "[OPTIONS]"]

    def format_help(self, ctx: Any, formatter: Any) -> None:
        self.format_usage(ctx, formatter)
        self.format_help_text(ctx, formatter)
        parameters: list[Any] = self.get_params(ctx)
        sections: dict[str, list[Row]] = defaultdict(list, {"Arguments": [], "Options": []})
        for each in parameters:
            if each.param_type_name == "argument":
                sections["Arguments"].append((_argument_name(each), each.help or ""))
            elif each.name == "own_rules" and self.game:
                sections[f"Rules of {self.game}"] = rule_rows(self.game)
            elif each.name == "own_rules":
                sections["Rules of a built-in game"] = [("GAME --help", "Lists them.")]
                sections["Rules of your own game"] = [_SET]
            elif each.help and self._applies(each.help):
                usage, meaning = _option_row(each)
                sections[getattr(each, "section", "Options")].append((usage, self._with_strategies(meaning)))
        _write(formatter, sections)

    def _applies(self, meaning: str) -> bool:
        """Help that starts with a game's name and a colon is about that game alone."""
        about = meaning.partition(":")[0]
        return self.game is None or about == self.game or about not in GAMES

    def _with_strategies(self, meaning: str) -> str:
        names = strategy_names(self.game) if self.game else "optimal, or another of the game's own"
        return meaning.replace(STRATEGIES, f"By name: {names}")
