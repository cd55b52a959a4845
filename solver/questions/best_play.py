"""Optimal play in brief, for a game that has no summary of its own: its most frequent decisions."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from solver.base.number import Number
from solver.model.game import describe, title_of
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


def summary(policy: Policy, top: int) -> BestPlay:
    engine, game = policy.engine, policy.game
    nodes, root = engine.nodes, engine.start()
    reach = {n: count for n, count in engine.reach({root: Fraction(1)}).items() if nodes[n].decision}
    choices = [
        Choice(
            describe(game, at := nodes[n].state),
            Number.exact(reach[n]),
            policy.best(at),
            Number.exact(engine.value[n]),
        )
        for n in sorted(reach, key=lambda n: (-reach[n], n))[:top]
    ]
    return BestPlay(
        game, Number.exact(engine.value[root]), sum(node.decision for node in nodes), tuple(choices)
    )
