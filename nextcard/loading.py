"""From words on the command line to games and strategies."""

import ast
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import Field, fields, is_dataclass, replace
from fractions import Fraction
from itertools import product
from typing import Any

from nextcard import user_files
from solver import Game, GameError, NextcardError, RulesError, StrategyError
from solver.base.errors import flag_of, one_line
from solver.games.catalog import GAMES
from solver.model.game import checked, name_of
from solver.model.strategy import Strategy, strategies_of, strategy_for

MOST_GAMES = 10_000
_RANGE = re.compile(r"([+-]?[0-9]+)(?:\.\.([+-]?[0-9]+))?")
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def _int_or_fraction(text: str) -> int | Fraction:
    number = Fraction(text)
    return number.numerator if number.denominator == 1 else number


_NUMBERS = {
    "int": int,
    "float": float,
    "Fraction": Fraction,
    "int or Fraction": _int_or_fraction,
    "int or None": lambda text: None if text == "None" else int(text),
}
_READERS: dict[str, Any] = {**_NUMBERS, "str": str, "bool": lambda text: _TRUTH[text.lower()]}


def games(name: str, options: Mapping[str, Any], own_rules: Sequence[str]) -> list[Game]:
    """A game for each mix of values in the ranges and lists. `options` holds the rules that were given."""
    if name not in GAMES and ".py" not in name:
        raise GameError(f"GAME must be {', '.join(GAMES)} or FILE.py:NAME, not {name!r}")
    made = GAMES.get(name) or user_files.load(name)
    known = {field.name: field for field in fields(made)} if is_dataclass(made) else {}

    def field_of(rule: str, as_typed: str) -> Field[Any]:
        if rule not in known:
            listed = ", ".join(other.replace("_", "-") for other in known) or "none"
            raise RulesError(f"{as_typed} is not a rule of {name}, whose rules are: {listed}", rules=[rule])
        return known[rule]

    rules = {field_of(rule, flag_of(rule)).name: _values(rule, text) for rule, text in options.items()}
    for setting in own_rules:
        rule, equals, text = setting.partition("=")
        if not equals:
            raise RulesError(f"--set must be NAME=VALUE, not {setting!r}")
        field = field_of(rule.replace("-", "_"), f"--set {rule}")
        rules[field.name] = _set_values(field, text.strip())
    if math.prod(map(len, rules.values())) > MOST_GAMES:
        raise RulesError(f"the ranges make more than {MOST_GAMES:,} games, which is the limit")
    return [_make(name, made, dict(zip(rules, values, strict=True))) for values in product(*rules.values())]


def strategies(game: Game, text: str) -> list[Strategy]:
    found: list[Strategy] = []
    for name in dict.fromkeys(word.strip() for word in text.split(",")):
        if name == "all":
            found += strategies_of(game).values()
        else:
            found.append(_from_file(game, name) if "." in name else strategy_for(game, name))
    return found


def _from_file(game: Game, name: str) -> Strategy:
    from solver.questions.policy_files import SUFFIXES, read_policy

    if name.lower().endswith(SUFFIXES):
        return read_policy(game, name)
    if ".py" not in name:  # a game's own strategy may have a dot in its name
        return strategy_for(game, name)
    if not callable(strategy := user_files.load(name)):
        raise StrategyError(f"{name} must be a function of (game, position), for {name_of(game)}")
    named = replace(strategy_for(game, strategy), name=name.rpartition(":")[2], named=False)
    return strategy_for(game, named)


def _values(rule: str, text: Any) -> Sequence[Any]:
    """A number, a range of numbers, or else the text, which the game checks."""
    if not isinstance(text, str) or not (match := _RANGE.fullmatch(text.strip())):
        return [text]
    first, last = int(match[1]), int(match[2] or match[1])
    if first > last:
        raise RulesError(f"{flag_of(rule)} {text} runs backwards; write {last}..{first}", rules=[rule])
    return range(first, min(last, first + MOST_GAMES) + 1)


def _set_values(field: Field[Any], text: str) -> Sequence[Any]:
    """The values of `--set`, by the field's type. Only a number may be a list, such as 1,2,5..8."""
    kind = _kind(field)
    if kind not in _NUMBERS:
        return [_read(field, kind, text)]
    if re.search(r",0[0-9]", text):
        problem = "a comma separates values, so write a number without one"
        raise RulesError(f"--set {field.name}={text}: {problem}", rules=[field.name])
    values: list[Any] = []
    for word in map(str.strip, text.split(",")):
        words = map(str, _values(field.name, word)) if _RANGE.fullmatch(word) else [word]
        values += [_read(field, kind, each) for each in words]
    return list(dict.fromkeys(values))


def _kind(field: Field[Any]) -> str:
    """The name of the type to read a field as: the one declared if we know it, or else the default's."""
    declared = field.type if isinstance(field.type, str) else getattr(field.type, "__name__", str(field.type))
    kinds = sorted(kind.strip().rpartition(".")[2] for kind in declared.split("|"))
    if len(kinds) == 1 and kinds[0] in _READERS:
        return kinds[0]
    if kinds == ["Fraction", "int"] and not isinstance(field.default, Fraction):
        return "int or Fraction"
    if kinds == ["None", "int"]:
        return "int or None"
    is_int = isinstance(field.default, int) and not isinstance(field.default, bool)  # or a subclass
    return "int" if is_int else type(field.default).__name__


def _read(field: Field[Any], kind: str, text: str) -> Any:
    try:
        return _READERS.get(kind, ast.literal_eval)(text)
    except (ValueError, TypeError, SyntaxError, KeyError, ZeroDivisionError):
        wanted = f"of type {kind}" if kind in _READERS else "a Python literal"
        raise RulesError(f"--set {field.name} must be {wanted}, not {text!r}", rules=[field.name]) from None


def _make(name: str, made: Any, rules: dict[str, Any]) -> Game:
    """`made` is a game, or a class or function that makes one."""
    try:
        makes = isinstance(made, type) or (callable(made) and not hasattr(made, "step"))
        game: Game = made(**rules) if makes else replace(made, **rules) if rules else made
    except NextcardError:
        raise
    except (Exception, SystemExit) as error:
        raise GameError(f"making {name} raised {one_line(error)}") from error
    return checked(game)
