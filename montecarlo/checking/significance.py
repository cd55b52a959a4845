"""Tests of samples against exact values.

Several rows get three tests, and each has a third of `alpha`, so false alarms stay below `alpha`:

rows     the smallest p-value, times the number of rows (Bonferroni)
total    the sum of all the rows, which shows a small bias that they share
scatter  all the p-values combined (Fisher), which shows small errors in both directions
"""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import signal, stats

from montecarlo.checking.samples import Sample
from montecarlo.intervals import clopper_pearson

Floats = NDArray[np.float64]
SMALLEST_SUM = 1e-12  # a convolution's rounding hides any smaller p-value


class Expected(NamedTuple):
    """One game's payoff under some rules. `variance` is None if the mean is a chance to win."""

    mean: float
    variance: float | None = None


class Judgement(NamedTuple):
    rows: Floats  # a p-value for each
    tests: dict[str, float]
    p_value: float  # of everything


class Evidence:
    """Samples beside what they should give. Wins get exact tests, and payoffs the normal approximation."""

    def __init__(self, samples: Sequence[Sample], expected_of: Callable[[Sample], Expected]) -> None:
        distinct: dict[Sample, int] = {}  # equal rows are tested once
        self.order = np.array([distinct.setdefault(sample, len(distinct)) for sample in samples])
        self.times, samples = np.bincount(self.order), list(distinct)
        expected = [expected_of(sample) for sample in samples]
        self.is_chance = all(each.variance is None for each in expected)
        self.games = np.array([sample.games for sample in samples], float)
        self.mean = np.array([each.mean for each in expected])
        if self.is_chance:
            spans = [sample.wins() or (np.nan, np.nan) for sample in samples]
        else:
            spans = [(sample.total - sample.slack, sample.total + sample.slack) for sample in samples]
        self.low, self.high = np.array(spans, float).T
        variances = [mean * (1 - mean) if variance is None else variance for mean, variance in expected]
        self.variance = self.games * np.array(variances)
        self._columns = self.low, self.high, self.games, self.games * self.mean, self.variance

    def judge(self) -> Judgement:
        if np.isnan(self.low).any():  # no number of wins gives these figures
            return Judgement(np.zeros(len(self.order)), {}, 0.0)
        if self.is_chance:
            rows = binomial_test(self.low, self.high, self.games, self.mean)
        else:
            rows = _normal_test(self.low, self.high, self.games * self.mean, self.variance)
        rows = rows[self.order]
        if len(rows) == 1:
            return Judgement(rows, {}, float(rows[0]))
        with np.errstate(divide="ignore"):
            scatter = stats.chi2.sf(-2 * np.log(rows).sum(), 2 * len(rows))
        tests = {"rows": min(1, rows.min() * len(rows)), "total": self._total(), "scatter": scatter}
        return Judgement(
            rows, {name: float(p) for name, p in tests.items()}, float(min(1, 3 * min(tests.values())))
        )

    def unnoticed(self, alpha: float) -> tuple[float, float]:
        """The largest errors that the data allow, at confidence 1 - alpha: in one row, and shared by all."""
        together = [np.array([self.times @ column]) for column in self._columns]
        return self._reach(alpha / len(self.order), *self._columns), self._reach(alpha, *together)

    def _reach(self, alpha: float, *columns: Floats) -> float:
        low, high, games, total, variance = columns
        if self.is_chance:
            least, most = clopper_pearson(low, games, alpha)[0], clopper_pearson(high, games, alpha)[1]
        else:
            margin = stats.norm.isf(alpha / 2) * np.sqrt(variance)
            least, most = (low - margin) / games, (high + margin) / games
        return float(np.maximum(most - total / games, total / games - least).max())

    def _total(self) -> float:
        low, high, games, total, variance = (self.times @ column for column in self._columns)
        if not self.is_chance:
            return float(_normal_test(low, high, total, variance))
        chances, which = np.unique(self.mean, return_inverse=True)
        if len(chances) == 1:
            return float(binomial_test(low, high, games, chances[0]))
        if len(chances) * np.sqrt(variance) > 1e6:
            # Too wide to convolve. One binomial with the mean chance has heavier tails (Hoeffding, 1956).
            tails = stats.binom.cdf(high, games, total / games), stats.binom.sf(low - 1, games, total / games)
            return float(min(1, 2 * min(tails)))
        wins, chance = _sum_of_binomials(np.bincount(which, self.times * self.games).astype(float), chances)
        return float(np.clip(2 * min(chance[wins <= high].sum(), chance[wins >= low].sum()), SMALLEST_SUM, 1))


def binomial_test(low: ArrayLike, high: ArrayLike, games: ArrayLike, chance: ArrayLike) -> Floats:
    """`scipy.stats.binomtest` for whole arrays, at the likeliest number of wins from `low` to `high`.

    It is the chance of any number of wins that is no likelier than the one seen.
    """
    n, p = np.asarray(games, float), np.asarray(chance, float)
    wins = np.clip(np.floor((n + 1) * p), low, high)
    seen, few = stats.binom.pmf(wins, n, p) * (1 + 1e-7), wins < n * p
    likelier, rarer = np.where(few, np.ceil(n * p) - 1, np.floor(n * p) + 1), np.where(few, n + 1, -1)
    while (wide := abs(rarer - likelier) > 1).any():  # bisect for where the other tail starts
        middle = (likelier + rarer) // 2
        rare = stats.binom.pmf(middle, n, p) <= seen
        likelier, rarer = np.where(wide & ~rare, middle, likelier), np.where(wide & rare, middle, rarer)
    tails = stats.binom.cdf(np.minimum(wins, rarer), n, p) + stats.binom.sf(np.maximum(wins, rarer) - 1, n, p)
    return np.asarray(np.minimum(1.0, tails))


def _normal_test(low: ArrayLike, high: ArrayLike, total: ArrayLike, variance: ArrayLike) -> Floats:
    gap = np.maximum(0, abs(np.clip(total, low, high) - total) - 1e-12 * np.abs(total))
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.where(gap > 0, 2 * stats.norm.sf(gap / np.sqrt(variance)), 1.0)


def _sum_of_binomials(games: Floats, chances: Floats) -> tuple[Floats, Floats]:
    """Each number of wins that has a chance worth counting, and that chance."""
    reach = 10 * np.sqrt(games * chances * (1 - chances)) + 30
    least, most = np.maximum(0, np.floor(games * chances - reach)), np.minimum(games, games * chances + reach)
    terms = zip(least, most, games, chances, strict=True)
    total = reduce(signal.convolve, (stats.binom.pmf(np.arange(a, b + 1), n, p) for a, b, n, p in terms))
    return least.sum() + np.arange(len(total)), total
