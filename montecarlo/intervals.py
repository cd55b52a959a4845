"""Confidence intervals for a chance and for a mean. Each misses with chance `alpha`."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import special

from montecarlo.dealers.tally import Tally


def clopper_pearson(wins: Any, games: Any, alpha: float) -> tuple[Any, Any]:
    """For numbers, or for arrays of them. scipy's `betaincinv` is wrong for 1,000 wins in a billion games."""
    wins, games = np.asarray(wins, float), np.asarray(games, float)
    losses = games - wins
    low = np.where(
        wins > 0, _crossing(lambda p: special.betainc(wins, losses + 1, p) >= alpha / 2, wins), 0.0
    )
    high = _crossing(lambda p: special.betaincc(wins + 1, losses, p) <= alpha / 2, wins)
    high = np.where(losses > 0, high, 1.0)
    return (low, high) if low.ndim else (float(low), float(high))


def _crossing(is_past: Callable[[Any], Any], like: Any) -> Any:
    """The least chance that `is_past`, to the last bit: positive floats are ordered as their bits are."""
    before = np.zeros(like.shape, np.int64)
    past = np.ones(like.shape).view(np.int64)
    for _ in range(62):
        middle = np.asarray((before + past) // 2)
        found = is_past(middle.view(np.float64))
        before, past = np.where(found, before, middle), np.where(found, middle, past)
    return past.view(np.float64)


def around_mean(tally: Tally, least: float, most: float, alpha: float) -> tuple[float, float]:
    """Student's interval, for payoffs from `least` to `most`."""
    mean, games = tally.mean, tally.games
    if tally.variance <= 1e-12 * mean**2 and math.isfinite(most - least):
        _, unseen = clopper_pearson(0, games, alpha)  # all alike, which bounds the chance of any other
        return mean - unseen * (mean - least), mean + unseen * (most - mean)
    if games == 1:
        return least, most
    margin = float(special.stdtrit(games - 1, 1 - alpha / 2)) * math.sqrt(tally.variance / games)
    return max(least, mean - margin), min(most, mean + margin)
