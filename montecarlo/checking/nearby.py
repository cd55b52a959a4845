"""The rule sets next to a given one: a rule changed, a count off by one, or another strategy.

They are found from a game's dataclass fields, so a new rule, or a user's own game, needs nothing here.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, Literal, NamedTuple, get_args, get_origin, get_type_hints

from montecarlo.checking.samples import Setting
from solver.engine.route import route_for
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
    first = settings[0].game
    for rule in rules_of(first):
        values = [getattr(setting.game, rule) for setting in settings]
        varies = any(value != values[0] for value in values)
        counts = {setting: _off_by_one(setting.game, rule) for setting in settings}
        if all(counts.values()):
            for side, way in enumerate(("one less", "one more")):
                words = option_text(first, rule, way if varies else counts[settings[0]][side])
                yield _change(words, rule, {setting: pair[side] for setting, pair in counts.items()})
            continue
        for other in choices(first, rule):
            if any(value != other for value in values):
                yield _change(option_text(first, rule, other), rule, dict.fromkeys(settings, other))


def _of_strategy(settings: Sequence[Setting]) -> Iterator[Change]:
    known = {setting: strategies_of(setting.game) for setting in settings}
    for name in known[settings[0]]:
        if any(setting.strategy.name != name for setting in settings):
            changed = {s: Setting(s.game, own[name]) for s, own in known.items() if name in own}
            yield Change(f"--strategy {name}", changed)


def _change(words: str, rule: str, values: Mapping[Setting, object]) -> Change:
    changed = {}
    for setting, value in values.items():
        game: Any = setting.game
        with suppress(Exception):  # a user's own game may refuse a rule in any way
            nearby = replace(game, **{rule: value})
            changed[setting] = Setting(nearby, strategy_for(nearby, setting.strategy))
    return Change(words, changed)


def _off_by_one(game: Game, rule: str) -> Sequence[object]:
    """One less and one more, if the rule is a count. A game may say what a word such as `all` counts as."""
    value, declared = getattr(game, rule), route_for(game).nearby(game, rule)
    if declared is None:
        return (value - 1, value + 1) if type(value) is int else ()
    match declared:
        case [int(less), int(more)] if more == less + 2:
            return declared
    return ()


def choices(game: Game, rule: str) -> Sequence[object]:
    """The values that a rule can take, if they are few and known."""
    if (declared := route_for(game).nearby(game, rule)) is not None:
        return declared
    if isinstance(getattr(game, rule), bool):
        return [False, True]
    with suppress(Exception):  # annotations are the user's code too
        hint = get_type_hints(type(game))[rule]
        return get_args(hint) if get_origin(hint) is Literal else []
    return []
