"""Which code answers each question about Yakelin. Kernels are imported only when they are to run."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

from solver.base.errors import TooLargeError
from solver.base.settings import Settings
from solver.engine.costs import Costs
from solver.engine.face import Engine
from solver.engine.general import GeneralEngine
from solver.engine.route import BuiltInRoute, Solved
from solver.games.yakelin import formula, stats, strategies
from solver.games.yakelin.best_play import summary
from solver.games.yakelin.kernel import memory
from solver.games.yakelin.kernel.lanes import Lane, first_lane, reachable
from solver.games.yakelin.rules import Yakelin
from solver.games.yakelin.states import state_counts
from solver.model.derivation import Derivation
from solver.model.game import title_of
from solver.model.result import Result
from solver.model.strategy import Strategy, unreduced
from solver.questions.policy import Policy

TINY = 12  # cards: the general engine is quick enough, and makes every statistic a fraction
SMALL = 24  # cards: the passes that make a strategy's value a fraction take under a second
PASS_BYTES = 5_000_000_000  # sharing a pass among more caps than fit in this gains little


class YakelinRoute(BuiltInRoute[Yakelin]):
    def family(self, game: Yakelin) -> Hashable:
        return replace(game, table=1)

    def plan(self, games: Sequence[Yakelin], strategy: Strategy, settings: Settings) -> list[list[int]]:
        memory.refuse_huge(games[0], settings)
        if not _has_kernel(strategy):
            _refuse_slow(games[0], strategy, settings)
            return super().plan(games, strategy, settings)

        def size(batch: list[int]) -> int:
            members = [games[i] for i in batch]
            return memory.sweep_bytes(_as_played(games[0], strategy), _lanes(members), strategy.optimal)

        everyone = sorted(range(len(games)), key=lambda i: games[i].table)
        room = min(settings.room, PASS_BYTES) if games[0].capped else settings.room
        batches = [everyone] if size(everyone) <= room else []
        for i in [] if batches else everyone:
            if batches and size([*batches[-1], i]) <= room:
                batches[-1].append(i)
            else:
                settings.require(size([i]), title_of(games[i]), memory.INSTEAD)
                batches.append([i])
        return batches

    def solve(self, games: Sequence[Yakelin], strategy: Strategy, exact: bool, settings: Settings) -> Solved:
        if not _has_kernel(strategy):
            return super().solve(games, strategy, exact, settings)
        from solver.games.yakelin.kernel.sweep import Sweep
        from solver.games.yakelin.kernel.values import optimal_values, strategy_values

        game, lanes = _as_played(games[0], strategy), _lanes(games)
        sweep = Sweep(game, lanes, settings)
        exact = exact or game.cards <= SMALL
        values = optimal_values(sweep) if strategy.optimal else strategy_values(sweep, strategy, exact)
        return Solved([values[lanes[-1].index(first_lane(g))] for g in games], True, "kernel", sweep.states)

    def positions(self, game: Yakelin, settings: Settings) -> int:
        memory.refuse_huge(game, settings)
        return memory.states(game, _lanes([game]))

    def engine(self, game: Yakelin, strategy: Strategy, settings: Settings) -> GeneralEngine:
        if not strategy.optimal:
            _refuse_slow(game, strategy, settings)
        if game.cards <= TINY or not strategy.optimal:
            return GeneralEngine(game, strategy, settings)
        from solver.games.yakelin.kernel.lookahead import Lookahead

        return GeneralEngine(game, strategy, settings, Lookahead(game, settings))

    def stats(self, game: Yakelin, strategy: Strategy, settings: Settings) -> Result:
        if game.cards <= TINY or not _has_kernel(strategy):
            return stats.by_engine(self.engine(game, strategy, settings), game)
        from solver.games.yakelin.kernel import reach

        tallies = reach.tallies(_as_played(game, strategy), strategy, settings)
        return stats.from_tallies(game, strategy.name, tallies)

    def costs(self, best: Engine, game: Yakelin, strategy: Strategy, top: int) -> Costs:
        if game.cards <= TINY or not _has_kernel(strategy):
            return super().costs(best, game, strategy, top)
        from solver.games.yakelin.kernel import reach

        return reach.costs(game, strategy, top, best.settings)

    def best_play(self, best: Engine, game: Yakelin, top: int) -> Result:
        return summary(Policy._of(best), game, top)

    def states(self, game: Yakelin) -> Result:
        return state_counts(game)

    def formula(self, game: Yakelin, strategy: Strategy, variable: str, settings: Settings) -> Derivation:
        return formula.in_either(game, variable)


def _has_kernel(strategy: Strategy) -> bool:
    known = strategy.choose in (strategies.random, strategies.suit_first, strategies.rank_first)
    return strategy.optimal or known or isinstance(strategy.choose, strategies.Scored)


def _as_played(game: Yakelin, strategy: Strategy) -> Yakelin:
    """Only optimal play ever names a seen card."""
    return game if strategy.optimal else replace(game, guess_seen=False)


def _lanes(games: Sequence[Yakelin]) -> list[list[Lane]]:
    return reachable(games[0], games[0].cards, map(first_lane, games))


def _refuse_slow(game: Yakelin, strategy: Strategy, settings: Settings) -> None:
    """Refuse at once a strategy in Python that would surely reach the engine's limit."""
    memory.refuse_huge(game, settings)
    lanes = _lanes([game])
    decks = memory.real_decks(game, lanes) if strategy.key is unreduced else memory.states(game, lanes) // 4
    if decks > settings.max_states:
        raise TooLargeError(
            f"strategy {strategy.name} is a Python call a position, and {title_of(game)} has more than "
            f"{settings.max_states:,} (--max-states); try a smaller deck, a scored strategy, or simulate"
        )
