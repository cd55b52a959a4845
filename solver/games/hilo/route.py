"""Which code answers each question about higher or lower. Kernels are imported only when they are to run."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import TYPE_CHECKING

from solver.base.number import Number
from solver.base.settings import Settings
from solver.engine import costs
from solver.engine.general import Engine
from solver.engine.route import Route, Solved
from solver.games.hilo import stats
from solver.games.hilo.kernel.calls import Calls, play_of
from solver.games.hilo.kernel.lanes import BEST, COUNTING, RANDOM, THRESHOLD
from solver.games.hilo.kernel.plan import Plan, opening, refuse_huge
from solver.games.hilo.rules import HigherLower
from solver.model.game import key_of
from solver.model.result import Result
from solver.model.strategy import Strategy, unreduced

if TYPE_CHECKING:
    from solver.questions.policy import Policy


class HigherLowerRoute(Route[HigherLower]):
    def plan(self, games: Sequence[HigherLower], strategy: Strategy, settings: Settings) -> list[list[int]]:
        if isinstance(calls := self.engine(games[0], strategy, settings).kernel, Calls):
            calls.checked_plan(opening(games[0]))
        return super().plan(games, strategy, settings)

    def solve(
        self, games: Sequence[HigherLower], strategy: Strategy, exact: bool, settings: Settings
    ) -> Solved:
        engine = self.engine(game := games[0], strategy, settings)
        value, states, method = engine.values([game.start()])[0], len(engine.nodes), "general engine"
        if isinstance(engine.kernel, Calls):
            states, method = states + engine.kernel.states, "kernel"
        return Solved([Number.exact(value)], game.goal == "win", method, states)

    def positions(self, game: HigherLower, settings: Settings) -> int:
        refuse_huge(game, settings)
        if game.replace != "none":
            return 0
        plan = Plan(game, opening(game), None, False)
        return sum(map(plan.states, plan.lanes))

    def engine(self, game: HigherLower, strategy: Strategy, settings: Settings) -> Engine:
        """`random` forgets the order of ranks, which leaves so few states that it needs no kernel."""
        play = play_of(game, strategy)
        refuse_huge(game, settings, sweeps=play not in (None, RANDOM))
        if play not in (BEST, COUNTING, THRESHOLD):
            return Engine(game, strategy, settings)
        assert play is not None
        return Engine(game, strategy, settings, Calls(game, strategy, play, settings))

    def stats(self, game: HigherLower, strategy: Strategy, settings: Settings) -> Result:
        return stats.by_card(self.engine(game, strategy, settings), game)

    def costs(self, policy: "Policy", game: HigherLower, strategy: Strategy, top: int) -> costs.Costs:
        if strategy.key is not unreduced:  # a cost depends on order, even where the strategy does not
            strategy = replace(strategy, key=key_of)
        if (play := play_of(game, strategy)) is None:
            return super().costs(policy, game, strategy, top)
        calls = Calls(game, strategy, play, policy.settings)
        reach = calls.reach(stakes=True)
        engine = Engine(game, strategy, policy.settings, calls)
        found = costs.by_engine(engine, policy)
        reach.add_costs(engine.leaves(engine.reach({engine.start(): Fraction(1)})), found, top)
        return found

    def best_play(self, policy: "Policy", game: HigherLower, top: int) -> Result:
        from solver.games.hilo.best_play import summary

        return summary(policy, game, top)
