"""How games end, for a game that has no statistics of its own."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Unpack

from solver.base.number import Number, fraction_text
from solver.base.settings import Options, Settings
from solver.engine.face import Engine
from solver.engine.route import route_for
from solver.model.game import Game, checked
from solver.model.result import Result, Table, exactness, percent, tie_note, to_json
from solver.model.strategy import StrategyLike, strategy_for


@dataclass(frozen=True)
class Ending:
    how: str
    payoff: Fraction
    chance: Number


@dataclass(frozen=True)
class Endings(Result):
    strategy: str
    endings: tuple[Ending, ...]
    draws: Number  # expected in a game
    decisions: Number

    def tables(self) -> list[Table]:
        rows = [(end.how, fraction_text(end.payoff), percent(end.chance, 6)) for end in self.endings]
        length = (
            f"A game has {self.draws.digits(6)} draws and {self.decisions.digits(6)} decisions on average."
        )
        notes = [length, *tie_note(self.strategy), exactness([self.draws])]
        return [Table(self.title(), ("Ending", "Payoff", "Chance"), rows, notes)]

    def to_rows(self) -> list[dict[str, Any]]:
        return [{**self.heading(), **to_json(ending)} for ending in self.endings]


def stats_of(game: Game, strategy: StrategyLike, **options: Unpack[Options]) -> Result:
    route, chosen, settings = route_for(checked(game)), strategy_for(game, strategy), Settings(**options)
    return route.stats(game, chosen, settings) or endings(route.engine(game, chosen, settings))


def endings(engine: Engine) -> Endings:
    outcomes = engine.outcomes()
    found = [
        Ending(how, payoff or Fraction(), Number.exact(p)) for (how, payoff), p in outcomes.endings.items()
    ]
    found.sort(key=lambda ending: (ending.payoff, ending.how), reverse=True)
    lengths = Number.exact(outcomes.draws), Number.exact(outcomes.decisions)
    return Endings(engine.game, engine.strategy.name, tuple(found), *lengths)
