"""Optimal play in brief, for a game that has no summary of its own: its most frequent decisions."""

from dataclasses import dataclass
from typing import Any, Unpack

from solver.base.errors import whole_number
from solver.base.number import Number
from solver.base.settings import Options
from solver.engine.face import Engine
from solver.engine.route import route_for
from solver.model.game import Game, title_of
from solver.model.positions import describe
from solver.model.result import Result, Table, listed, to_json
from solver.questions.policy import Policy


@dataclass(frozen=True)
class Choice:
    position: str
    reach: Number  # the expected number of times that it arises in a game
    best: tuple[str, ...]
    value: Number


@dataclass(frozen=True)
class BestPlay(Result):
    value: Number
    positions: int  # that call for a decision
    choices: tuple[Choice, ...]

    def tables(self) -> list[Table]:
        rows = [(c.position, c.reach.digits(3), listed(c.best), c.value.digits(6)) for c in self.choices]
        notes = [
            f"These are the most frequent of {self.positions:,} positions; see also --top and --output.",
            f"The best play is worth {self.value}.",
        ]
        return [
            Table(
                f"{title_of(self.game)}: the best play", ("Position", "Arises", "Best", "Value"), rows, notes
            )
        ]

    def to_rows(self) -> list[dict[str, Any]]:
        return [{**self.heading(), **to_json(choice)} for choice in self.choices]


def best_play_of(game: Game, *, top: int, **options: Unpack[Options]) -> Result:
    best, top = Policy(game, **options).engine, whole_number("top", top, 0, 1000)
    return route_for(game).best_play(best, game, top) or summary(best, top)


def summary(best: Engine, top: int) -> BestPlay:
    game, value = best.game, Number.exact(best.value())
    positions, commonest = best.decisions(top)
    values = best.values(visit.position for visit in commonest)
    choices = [
        Choice(describe(game, at), Number.exact(reach), best.best(at), Number.exact(worth))
        for (at, reach), worth in zip(commonest, values, strict=True)
    ]
    return BestPlay(game, value, positions, tuple(choices))
