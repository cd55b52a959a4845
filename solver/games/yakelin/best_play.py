"""Optimal Yakelin in brief: it is nearly `greedy`, so say how nearly, and where not."""

from dataclasses import dataclass
from typing import Any

from solver.base.number import Number
from solver.games.yakelin.rules import Yakelin
from solver.model.game import title_of
from solver.model.result import Result, Table, exactness, percent
from solver.questions.mistakes import Mistakes, judge, mistakes_table
from solver.questions.policy import Policy


@dataclass(frozen=True)
class YakelinPlay(Result):
    game: Yakelin
    value: Number
    greedy_value: Number
    greedy: Mistakes

    def tables(self) -> list[Table]:
        game, greedy = self.game, self.greedy
        always_best = 1 - greedy.costly_share
        notes = [
            f"The best play wins {percent(self.value, 7)} of games. All first guesses are alike.",
            f"After that, count the unseen cards: name the legal card with the largest {game.suit_reward} × "
            f"those of its suit + {game.rank_reward} × those of its rank. That is the strategy greedy.",
            f"Every card that it could name is a best guess at {percent(always_best)} of its turns.",
            f"It wins {percent(self.greedy_value, 7)}, which is {greedy.gap.digits(3)} short of the best."
            if greedy.by_cards_turned
            else "It is optimal under these rules.",
        ]
        return [
            Table(f"{title_of(game)}: the best play", notes=notes),
            mistakes_table("Where the obvious guess is wrong, costliest first", greedy.mistakes),
            Table(
                notes=[
                    exactness([always_best, self.greedy_value, *greedy.numbers()]),
                    "Best moves and their ties are decided exactly.",
                ]
            ),
        ]

    def to_rows(self) -> list[dict[str, Any]]:
        return self.greedy.to_rows()


def summary(policy: Policy, game: Yakelin, top: int) -> YakelinPlay:
    greedy = judge(policy, game.strategies["greedy"], top)
    value = Number.exact(policy.engine.value())
    return YakelinPlay(game, value, value - greedy.gap, greedy)
