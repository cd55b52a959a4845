"""Which code answers each question about higher or lower. Kernels are imported only when they are to run."""

from collections.abc import Sequence
from dataclasses import replace

from solver.base.number import Number
from solver.base.settings import Options, Settings
from solver.engine import costs
from solver.engine.face import Engine
from solver.engine.general import GeneralEngine
from solver.engine.route import BuiltInRoute, OnDeck, Solved
from solver.games.hilo import formula, stats
from solver.games.hilo.best_play import summary
from solver.games.hilo.kernel.calls import Calls, play_of
from solver.games.hilo.kernel.lanes import BEST, COUNTING, RANDOM, THRESHOLD
from solver.games.hilo.kernel.plan import Plan, opening, refuse_huge
from solver.games.hilo.on_deck import Positions
from solver.games.hilo.rules import HigherLower
from solver.games.hilo.states import state_counts
from solver.model.derivation import Derivation
from solver.model.positions import key_of
from solver.model.result import Result
from solver.model.strategy import Strategy, unreduced
from solver.questions.policy import Policy


class HigherLowerRoute(BuiltInRoute[HigherLower]):
    def plan(self, games: Sequence[HigherLower], strategy: Strategy, settings: Settings) -> list[list[int]]:
        if isinstance(calls := self.engine(games[0], strategy, settings).kernel, Calls):
            calls.checked_plan(opening(games[0]))
        return super().plan(games, strategy, settings)

    def solve(
        self, games: Sequence[HigherLower], strategy: Strategy, exact: bool, settings: Settings
    ) -> Solved:
        engine = self.engine(game := games[0], strategy, settings)
        value, states, method = engine.values([game.start()])[0], engine.states, "general engine"
        if isinstance(engine.kernel, Calls):
            states, method = states + engine.kernel.states, "kernel"
        return Solved([Number.exact(value)], game.payoff_range.is_chance, method, states)

    def positions(self, game: HigherLower, settings: Settings) -> int:
        refuse_huge(game, settings)
        if game.replace != "none":
            return 0
        plan = Plan(game, opening(game), None, False)
        return sum(map(plan.states, plan.lanes))

    def on_deck(self, game: HigherLower) -> OnDeck:
        return OnDeck(game.deck_rules, Positions(game.deck_rules))

    def engine(self, game: HigherLower, strategy: Strategy, settings: Settings) -> GeneralEngine:
        """`random` forgets the order of ranks, which leaves so few states that it needs no kernel."""
        play = play_of(game, strategy)
        refuse_huge(game, settings, sweeps=play not in (None, RANDOM))
        if play not in (BEST, COUNTING, THRESHOLD):
            return GeneralEngine(game, strategy, settings)
        assert play is not None
        return GeneralEngine(game, strategy, settings, Calls(game, strategy, play, settings))

    def stats(self, game: HigherLower, strategy: Strategy, settings: Settings) -> Result:
        return stats.by_card(self.engine(game, strategy, settings), game)

    def costs(self, best: Engine, game: HigherLower, strategy: Strategy, top: int) -> costs.Costs:
        if strategy.key is not unreduced:  # a cost depends on order, even where the strategy does not
            strategy = replace(strategy, key=key_of)
        if (play := play_of(game, strategy)) is None:
            return super().costs(best, game, strategy, top)
        calls = Calls(game, strategy, play, best.settings)
        reach = calls.reach(stakes=True)
        engine = GeneralEngine(game, strategy, best.settings, calls)
        found = engine.costs(best, top)
        reach.add_costs(engine.leaves(), found, top)
        return found

    def best_play(self, best: Engine, game: HigherLower, top: int) -> Result:
        return summary(Policy._of(best), game, top)

    def states(self, game: HigherLower) -> Result:
        return state_counts(game)

    def formula(self, game: HigherLower, strategy: Strategy, variable: str, settings: Settings) -> Derivation:
        derive = formula.in_suits if variable == "suits" else formula.in_ranks
        return derive(game, strategy, Options(**vars(settings)))  # type: ignore[typeddict-item]
