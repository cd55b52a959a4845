"""The questions that some games answer in their own terms, with the type of each answer."""

from typing import Unpack, overload

from solver.base.settings import Options
from solver.games.hilo.best_play import HigherLowerPlay
from solver.games.hilo.rules import HigherLower
from solver.games.hilo.stats import HigherLowerStats
from solver.games.yakelin.best_play import YakelinPlay
from solver.games.yakelin.rules import Yakelin
from solver.games.yakelin.stats import YakelinStats
from solver.model.result import Result
from solver.model.strategy import StrategyLike
from solver.questions.best_play import best_play_of
from solver.questions.solve import Solvable
from solver.questions.stats import stats_of


@overload
def stats(
    game: HigherLower, strategy: StrategyLike = ..., **options: Unpack[Options]
) -> HigherLowerStats: ...
@overload
def stats(game: Yakelin, strategy: StrategyLike = ..., **options: Unpack[Options]) -> YakelinStats: ...
@overload
def stats(game: Solvable, strategy: StrategyLike = ..., **options: Unpack[Options]) -> Result: ...
def stats(game: Solvable, strategy: StrategyLike = "optimal", **options: Unpack[Options]) -> Result:
    """How games go and end, from the chain. The result's fields are the game's own (docs/stats.md).

    In place of the game, a `Policy` or a `Solution` brings what it has solved.
    """
    return stats_of(game, strategy, **options)


@overload
def best_play(game: HigherLower, *, top: int = ..., **options: Unpack[Options]) -> HigherLowerPlay: ...
@overload
def best_play(game: Yakelin, *, top: int = ..., **options: Unpack[Options]) -> YakelinPlay: ...
@overload
def best_play(game: Solvable, *, top: int = ..., **options: Unpack[Options]) -> Result: ...
def best_play(game: Solvable, *, top: int = 10, **options: Unpack[Options]) -> Result:
    """Optimal play in the game's own words, with `top` positions where the obvious move is wrong.

    In place of the game, a `Policy` or a `Solution` brings what it has solved.
    """
    return best_play_of(game, top=top, **options)
