"""What games should give under some settings: exactly, from the solver, or roughly, from the simulator."""

import math
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from typing import Any

from montecarlo.checking.samples import Sample, Setting
from montecarlo.checking.significance import Expected
from montecarlo.dealers.choice import dealer_for, kind_of_dealer
from montecarlo.dealers.dealer import Dealer
from montecarlo.dealers.tally import Tally
from montecarlo.sampling import sample
from solver.base.settings import Settings
from solver.engine.route import route_for
from solver.model.strategy import strategy_for
from solver.questions.solve import Solution, solve_all


@dataclass(frozen=True)
class Oracle:
    work: Settings
    seed: int
    executor: Executor | None
    patience: float = 0  # about how many seconds to spend simulating a rule set, in place of solving it

    def solve(self, settings: Iterable[Setting]) -> dict[Setting, Solution]:
        by_strategy: dict[str, list[Setting]] = {}
        for setting in settings:
            by_strategy.setdefault(setting.strategy.name, []).append(setting)
        solved: dict[Setting, Solution] = {}
        for group in by_strategy.values():
            games, strategy = [setting.game for setting in group], group[0].strategy
            solutions = solve_all(games, [strategy], executor=self.executor, **vars(self.work))
            solved.update(zip(group, solutions, strict=True))
        return solved

    def expect(self, solved: Mapping[Setting, Solution]) -> dict[Setting, Expected]:
        return {
            setting: Expected(float(solution.value), None if solution.is_chance else self._variance(setting))
            for setting, solution in solved.items()
        }

    def rules_out(self, samples: Sequence[Sample], alpha: float) -> bool:
        """Whether simulation shows, at far beyond `alpha`, that solving these settings is pointless."""
        sums: dict[Setting, Sample] = {}
        for new in samples:
            old = sums.get(new.setting) or Sample(new.setting, 0, 0)
            sums[new.setting] = Sample(
                new.setting, old.games + new.games, old.total + new.total, old.slack + new.slack
            )
        dealers = {setting: self._stand_in(setting) for setting in sums}
        if not all(dealer.compiled and not dealer.strategy.optimal for dealer in dealers.values()):
            return False
        if not all(math.isfinite(_span(setting)) for setting in sums):
            return False
        wanted = max(100_000 // len(sums), 10 * max(row.games for row in sums.values()))
        games = min(wanted, int(self.patience * 1e9 / sum(dealer.cost for dealer in dealers.values())))
        for effort in (games // 20 + 2, games + 2):  # most are far off, and a glance shows it
            rows = [
                (row, sample(dealers[setting], effort, self.seed + i, self.executor))
                for i, (setting, row) in enumerate(sums.items())
            ]
            if min(_gap_chance(rows), len(rows) * min(_gap_chance([row]) for row in rows)) < alpha / 100:
                return True
        return False

    def _stand_in(self, setting: Setting) -> Dealer[Any]:
        """Optimal play would need the very solve that is to be spared. A good strategy bounds it below."""
        game, strategy = setting.game, setting.strategy
        if strategy.optimal and (name := kind_of_dealer(game).good_strategy):
            strategy = strategy_for(game, name)
        return dealer_for(game, strategy, self.work)

    def _variance(self, setting: Setting) -> float:
        """Of one game's payoff. A score is bounded, so a simulation serves; other payoffs may be rare."""
        if kind_of_dealer(setting.game).good_strategy:
            dealer = dealer_for(setting.game, setting.strategy, self.work)
            return sample(dealer, max(2000, min(200_000, int(1e9 / dealer.cost))), self.seed).variance
        engine = route_for(setting.game).engine(setting.game, setting.strategy, self.work)
        return float(engine.outcomes().variance)


def _span(setting: Setting) -> float:
    declared = route_for(setting.game).payoff_range(setting.game)
    return declared.most - declared.least if declared else math.inf


def _gap_chance(rows: Sequence[tuple[Sample, Tally]]) -> float:
    """Bernstein's bound on the chance of such a gap between data and simulation, if both play alike."""
    under = over = variance = step = 0.0
    for row, tally in rows:
        scale = row.games / tally.games
        shortfall = row.games * tally.mean - row.total
        under += shortfall - row.slack
        over += -math.inf if row.setting.strategy.optimal else -shortfall - row.slack
        pooled = min(1, max(0, (row.total + float(tally.total)) / (row.games + tally.games)))
        variance += row.games * (1 + scale) * (pooled * (1 - pooled) if tally.is_chance else tally.variance)
        step = max(step, max(1, scale) * _span(row.setting))
    gap = max(0, under, over)
    return 2 * math.exp(-(gap**2) / (2 * variance + 2 * step * gap / 3)) if gap else 1
