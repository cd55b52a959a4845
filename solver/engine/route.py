"""How questions about a game are answered: by the general engine, unless the game's own route does better."""

from collections.abc import Hashable, Sequence
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from solver.base.number import Number
from solver.base.settings import Settings
from solver.engine import costs
from solver.engine.general import Engine
from solver.model.game import Game, start_of
from solver.model.result import Result
from solver.model.strategy import Strategy

if TYPE_CHECKING:
    from solver.questions.policy import Policy

G = TypeVar("G", bound=Game)


class Solved(NamedTuple):
    values: list[Number]
    is_chance: bool
    method: str
    states: int


class Route(Generic[G]):
    def family(self, game: G) -> Hashable:
        """Games of one family may share a pass."""
        return id(game)

    def plan(self, games: Sequence[G], strategy: Strategy, settings: Settings) -> list[list[int]]:
        """Split a family into passes that fit in memory, or refuse."""
        return [[i] for i in range(len(games))]

    def solve(self, games: Sequence[G], strategy: Strategy, exact: bool, settings: Settings) -> Solved:
        engine = Engine(games[0], strategy, settings)
        (value,) = engine.values([start_of(games[0])])
        is_chance = all(node.end.payoff in (0, 1) for node in engine.nodes if node.end)
        return Solved([Number.exact(value)], is_chance, "general engine", len(engine.nodes))

    def positions(self, game: G, settings: Settings) -> int:
        """About how many reduced positions call for a decision, or 0 if only listing them would tell."""
        return 0

    def engine(self, game: G, strategy: Strategy, settings: Settings) -> Engine:
        """An engine that can value any position."""
        return Engine(game, strategy, settings)

    def stats(self, game: G, strategy: Strategy, settings: Settings) -> Result:
        from solver.questions.stats import endings

        return endings(self.engine(game, strategy, settings))

    def costs(self, policy: "Policy", game: G, strategy: Strategy, top: int) -> costs.Costs:
        return costs.by_engine(self.engine(game, strategy, policy.settings), policy)

    def best_play(self, policy: "Policy", game: G, top: int) -> Result:
        from solver.questions.best_play import summary

        return summary(policy, top)
