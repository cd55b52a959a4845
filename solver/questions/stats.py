"""How games end, for a game that has no statistics of its own."""

from collections import defaultdict
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from solver.base.number import Number, fraction_text
from solver.engine.general import Engine
from solver.model.result import Result, Table, exactness, percent, tie_note, to_json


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


def endings(engine: Engine) -> Endings:
    chances, steps = defaultdict[tuple[Fraction, str], Fraction](Fraction), [Fraction(), Fraction()]
    for number, visits in engine.reach({engine.start(): Fraction(1)}).items():
        if end := engine.nodes[number].end:
            chances[Fraction(end.payoff), end.how] += visits
        else:
            steps[engine.nodes[number].decision] += visits
    found = (
        Ending(how, payoff, Number.exact(p)) for (payoff, how), p in sorted(chances.items(), reverse=True)
    )
    return Endings(engine.game, engine.strategy.name, tuple(found), *map(Number.exact, steps))
