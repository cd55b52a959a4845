"""The rule sets next to a given one: a rule changed, a count off by one, or another strategy.

They are found from a game's dataclass fields, so a new rule, or a user's own game, needs nothing here.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

from montecarlo.checking.samples import Setting
from solver.engine.route import is_built_in
from solver.model.game import Game, option_text, rules_of
from solver.model.strategy import strategies_of, strategy_for


class Change(NamedTuple):
    words: str
    settings: dict[Setting, Setting]  # without those where it is impossible, such as a table of 0


def changes(settings: Sequence[Setting]) -> Iterator[Change]:
    """Each change that is possible in more than half of the settings."""
    for change in (*_of_rules(settings), *_of_strategy(settings)):
        if 2 * len(change.settings) > len(settings):
            yield change


def _of_rules(settings: Sequence[Setting]) -> Iterator[Change]:
    game = settings[0].game
    for rule in rules_of(game):
        if rule == "guess_seen" and is_built_in(game) and all(_ignores_seen(s) for s in settings):
            continue
        values = [getattr(setting.game, rule) for setting in settings]
        if all(type(_count(setting.game, rule)) is int for setting in settings):
            for step, way in ((-1, "less"), (1, "more")):
                words = option_text(
                    game, rule, f"one {way}" if len(set(values)) > 1 else _count(game, rule) + step
                )
                yield _change(words, settings, rule, lambda g, r=rule, s=step: _count(g, r) + s)  # type: ignore[misc]
        for other in choices(game, rule):
            if any(value != other for value in values):
                yield _change(option_text(game, rule, other), settings, rule, lambda _, value=other: value)  # type: ignore[misc]


def _of_strategy(settings: Sequence[Setting]) -> Iterator[Change]:
    known = {setting: strategies_of(setting.game) for setting in settings}
    for name in known[settings[0]]:
        if any(setting.strategy.name != name for setting in settings):
            changed = {s: Setting(s.game, own[name]) for s, own in known.items() if name in own}
            yield Change(f"--strategy {name}", changed)


def _change(words: str, settings: Sequence[Setting], rule: str, value: Callable[[Game], object]) -> Change:
    changed = {}
    for setting in settings:
        game: Any = setting.game
        with suppress(Exception):  # a user's own game may refuse a rule in any way
            nearby = replace(game, **{rule: value(game)})
            changed[setting] = Setting(nearby, strategy_for(nearby, setting.strategy))
    return Change(words, changed)


def _ignores_seen(setting: Setting) -> bool:
    return setting.strategy.named and not setting.strategy.optimal


def _count(game: Game, rule: str) -> Any:
    """`--rounds all` is a count too."""
    return getattr(game, "last_call" if rule == "rounds" and is_built_in(game) else rule)


def choices(game: Game, rule: str) -> list[object]:
    """The values that a rule can take, if they are few and known."""
    value = getattr(game, rule)
    if isinstance(value, bool):
        return [False, True]
    if rule == "swap_before" and is_built_in(game):
        shifted = [tuple(sorted({*value, call + step} - {call})) for call in value for step in (-1, 1)]
        fewer = [tuple(other for other in value if other != call) for call in value]
        every = tuple(range(1, min(_count(game, "rounds"), 12) + 1))
        return list(dict.fromkeys([(), (1,), *fewer, *shifted, every]))
    with suppress(Exception):  # annotations are the user's code too
        hint = get_type_hints(type(game))[rule]
        return list(get_args(hint)) if get_origin(hint) is Literal else []
    return []
