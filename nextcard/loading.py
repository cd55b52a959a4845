"""From words on the command line to games and strategies."""

import ast
import math
import re
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import Field, fields, is_dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path
from traceback import extract_tb
from types import ModuleType
from typing import Any

from solver import (
    FileError,
    Game,
    GameError,
    NextcardError,
    RulesError,
    StrategyError,
    read_policy,
)
from solver.base.errors import one_line
from solver.games.catalog import GAMES
from solver.model.game import checked, name_of
from solver.model.strategy import Strategy, strategies_of, strategy_for
from solver.questions.policy_files import SUFFIXES

MOST_GAMES = 10_000
_RANGE = re.compile(r"([+-]?[0-9]+)(?:\.\.([+-]?[0-9]+))?")
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_READERS: dict[str, Callable[[str], Any]] = {
    "bool": lambda text: _TRUTH[text.lower()],
    **{kind.__name__: kind for kind in (int, float, Fraction, str)},
}


def games(name: str, options: Mapping[str, Any], own_rules: Sequence[str]) -> list[Game]:
    """A game for each mix of values in the ranges."""
    if name not in GAMES and ".py" not in name:
        raise GameError(f"GAME must be {', '.join(GAMES)} or FILE.py:NAME, not {name!r}")
    made = GAMES.get(name) or _load(name)
    rules = {rule: _values(rule, text) for rule, text in options.items()}
    known = {field.name: field for field in fields(made)} if is_dataclass(made) else {}
    for setting in own_rules:
        rule, equals, text = setting.partition("=")
        if not equals:
            raise RulesError(f"--set must be NAME=VALUE, not {setting!r}")
        rule = rule.replace("-", "_")
        rules[rule] = _typed(known[rule], text) if rule in known else []
    if strange := [rule for rule in rules if rule not in known]:
        listed = ", ".join(rule.replace("_", "-") for rule in known) or "none"
        raise RulesError(
            f"--{strange[0].replace('_', '-')} is not a rule of {name}, whose rules are: {listed}"
        )
    if math.prod(map(len, rules.values())) > MOST_GAMES:
        raise RulesError(f"the ranges make more than {MOST_GAMES:,} games, which is the limit")
    return [_make(name, made, dict(zip(rules, values, strict=True))) for values in product(*rules.values())]


def strategies(game: Game, text: str) -> list[Strategy]:
    found: list[Strategy] = []
    for name in dict.fromkeys(word.strip() for word in text.split(",")):
        if name == "all":
            found += strategies_of(game).values()
        elif name.lower().endswith(SUFFIXES):
            found.append(read_policy(game, name))
        elif ".py" in name:
            if not callable(strategy := _load(name)):
                raise StrategyError(f"{name} must be a function of (game, position), for {name_of(game)}")
            named = replace(strategy_for(game, strategy), name=name.rpartition(":")[2], named=False)
            found.append(strategy_for(game, named))
        else:
            found.append(strategy_for(game, name))
    return found


def _values(rule: str, text: Any) -> Sequence[Any]:
    """A number, a range of numbers, or else the text, which the game checks."""
    if not isinstance(text, str) or not (match := _RANGE.fullmatch(text.strip())):
        return [text]
    first, last = int(match[1]), int(match[2] or match[1])
    if first > last:
        raise RulesError(f"--{rule.replace('_', '-')} {text} runs backwards; write {last}..{first}")
    return range(first, min(last, first + MOST_GAMES) + 1)


def _typed(field: Field[Any], text: str) -> Sequence[Any]:
    """The values of `--set`, by the field's type. As text, "false" would be true."""
    kind = field.type if isinstance(field.type, str) else getattr(field.type, "__name__", "")
    kind = kind if kind in _READERS else type(field.default).__name__
    if kind == "int" and _RANGE.fullmatch(text.strip()):
        return _values(field.name, text)
    try:
        return [_READERS.get(kind, ast.literal_eval)(text.strip())]
    except (ValueError, SyntaxError, KeyError, ZeroDivisionError):
        wanted = f"of type {kind}" if kind in _READERS else "a Python literal"
        raise RulesError(f"--set {field.name} must be {wanted}, not {text!r}") from None


def _make(name: str, made: Any, rules: dict[str, Any]) -> Game:
    """`made` is a game, or a class or function that makes one."""
    try:
        makes = isinstance(made, type) or (callable(made) and not hasattr(made, "step"))
        game: Game = made(**rules) if makes else replace(made, **rules) if rules else made
    except NextcardError:
        raise
    except Exception as error:
        raise GameError(f"making {name} raised {one_line(error)}") from error
    return checked(game)


def _load(reference: str) -> Any:
    file, _, name = reference.rpartition(":")
    if not file.endswith(".py") or not name:
        raise FileError(f"write {reference} as FILE.py:NAME, to say what in the file to use")
    if not Path(file).is_file():
        raise FileError(f"cannot read {file}: there is no such file")
    if name not in (names := _run(Path(file).resolve(), Path(file).stat().st_mtime_ns)):
        raise FileError(f"{file} defines no {name}")
    return names[name]


@cache
def _run(path: Path, changed: int) -> dict[str, Any]:
    """Run a file once. It is left out of `sys.modules`, so that a cluster is sent its code."""
    module = sys.modules["_nextcard_user"] = ModuleType("_nextcard_user")
    module.__file__ = str(path)
    sys.path.append(str(path.parent))
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except (Exception, SystemExit) as error:
        lines = [frame.lineno for frame in extract_tb(error.__traceback__) if frame.filename == str(path)]
        raise FileError(
            f"{path.name}{f', line {lines[-1]},' if lines else ''} raised {one_line(error)}"
        ) from error
    finally:
        del sys.modules[module.__name__]
    return vars(module)
