"""`solve`: the value of a game under a strategy, by the fastest route that applies."""

import json
import math
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cached_property
from typing import Unpack

from solver.base import cache
from solver.base.errors import StrategyError
from solver.base.number import Number
from solver.base.settings import Options, Settings
from solver.engine.route import route_for
from solver.model.game import Game, checked
from solver.model.result import Result, Table
from solver.model.strategy import Strategy, StrategyLike, strategy_for
from solver.questions.policy import Policy


@dataclass(frozen=True)
class Solution(Result):
    """The value of a game: its chance to win, or its expected payoff."""

    strategy: str
    value: Number
    is_chance: bool  # whether every payoff is 0 or 1
    method: str
    states: int  # solved in the pass that gave this value, which a range may share
    seconds: float = field(compare=False)
    cached: bool = field(default=False, compare=False)
    _options: Options = field(default_factory=Options, repr=False, compare=False, metadata={"json": False})

    @cached_property
    def policy(self) -> Policy:
        """The policy that has this value, if it is the optimal one."""
        if self.strategy != "optimal":
            raise StrategyError(f"this solution is of {self.strategy}; the optimal policy is Policy(game)")
        return Policy(self.game, **self._options)

    def games_to_tell(self, other: "Solution") -> int | None:
        """How many simulated games of this strategy show, at 5% with 80% power, that its chance differs."""
        gap, p, q = other.value - self.value, self.value.centre, other.value.centre
        if not self.is_chance or abs(gap.centre) <= gap.error:
            return None
        spread = 1.96 * math.sqrt(abs(q * (1 - q))) + 0.8416 * math.sqrt(abs(p * (1 - p)))
        return max(1, math.ceil((Fraction(spread) / gap.centre) ** 2))

    def tables(self) -> list[Table]:
        value = self.value
        rows = [
            (
                "Chance to win" if self.is_chance else "Expected payoff",
                value.digits(15 if value.fraction else 12),
            ),
            ("Exactly", value.brief(160)) if value.fraction is not None else ("Accuracy", value.brief()),
            *([("Odds", value.odds())] if self.is_chance else []),
            ("Solved", f"{self.states:,} states in {self.seconds:.2f} s by the {self.method}"),
        ]
        notes = ["This answer came from the cache."] * self.cached
        return [Table(self.title(), (), rows, notes)]


def solve(
    game: Game, strategy: StrategyLike = "optimal", *, exact: bool = False, **options: Unpack[Options]
) -> Solution:
    """The value of `game` under `strategy`: a name, or a function of (game, position).

    It is an exact fraction, except for Yakelin strategies that break ties at random on big decks.
    Those give a float with a proven bound, unless `exact` is set.
    """
    return solve_all([game], [strategy], exact=exact, **options)[0]


def solve_all(
    games: Game | Iterable[Game],
    strategies: StrategyLike | Iterable[StrategyLike] = "optimal",
    *,
    exact: bool = False,
    executor: Executor | None = None,
    **options: Unpack[Options],
) -> list[Solution]:
    """Solve each game under each strategy, in that order, sharing passes where games allow it.

    An `executor` runs the passes elsewhere, with identical results.
    """
    games = games if isinstance(games, Iterable) and not hasattr(games, "step") else [games]  # type: ignore[list-item]
    if isinstance(strategies, str) or callable(strategies):
        strategies = [strategies]
    settings, chosen = Settings(**options), list(strategies)
    asked = [(game, strategy_for(game, strategy)) for game in map(checked, games) for strategy in chosen]
    found = {i: known for i, pair in enumerate(asked) if (known := _recall(*pair, exact, settings))}
    families = defaultdict(list)
    for i, (game, _) in enumerate(asked):
        if i not in found:
            families[route_for(game).family(game), i % len(chosen)].append(i)
    passes = []  # planning refuses what is too large, before anything is solved
    for members in families.values():
        game, strategy = asked[members[0]]
        for batch in route_for(game).plan([asked[i][0] for i in members], strategy, settings):
            passes.append(([members[j] for j in batch], strategy))
    jobs = [([asked[i][0] for i in members], strategy, exact) for members, strategy in passes]
    if executor:
        futures = [executor.submit(_solve_pass, *job, replace(settings, progress=None)) for job in jobs]
    try:
        for done, (members, strategy) in enumerate(passes):
            if executor:
                settings.report("Solving", done, len(jobs))
                solutions = futures[done].result()
            else:
                solutions = _solve_pass(*jobs[done], settings.part(done, len(jobs)))
            for i, solution in zip(members, solutions, strict=True):
                found[i] = replace(solution, game=asked[i][0])  # not an executor's copy of it
                _remember(solution, strategy, settings)
    finally:
        for future in futures if executor else ():
            future.cancel()
    return [replace(found[i], _options={**options, "progress": None}) for i in range(len(asked))]


def _solve_pass(games: Sequence[Game], strategy: Strategy, exact: bool, settings: Settings) -> list[Solution]:
    start = time.perf_counter()
    solved = route_for(games[0]).solve(games, strategy, exact, settings)
    how = (solved.is_chance, solved.method, solved.states, time.perf_counter() - start)
    return [
        Solution(game, strategy.name, value, *how) for game, value in zip(games, solved.values, strict=True)
    ]


def _cacheable(game: Game, strategy: Strategy, settings: Settings) -> bool:
    """The user's own code may change at any time, so its results are never kept."""
    return settings.cache and strategy.named and route_for(game).may_cache


def _recall(game: Game, strategy: Strategy, exact: bool, settings: Settings) -> Solution | None:
    entry = cache.load(("solve", game, strategy.name)) if _cacheable(game, strategy, settings) else None
    if not entry:
        return None
    data = json.loads(entry["json"])
    value = Number.from_json(data["value"])
    if exact and value.fraction is None:
        return None
    how = {key: data[key] for key in ("is_chance", "method", "states", "seconds")}
    return Solution(game, strategy.name, value, **how, cached=True)


def _remember(solution: Solution, strategy: Strategy, settings: Settings) -> None:
    if _cacheable(solution.game, strategy, settings):
        cache.store(
            ("solve", solution.game, strategy.name), {"json": json.dumps(solution.to_json()).encode()}
        )
