"""Confidence intervals for a chance and for a mean. Each misses with chance `alpha`."""

import math
from typing import Any

import numpy as np
from scipy import special

from montecarlo.dealers.tally import Tally


def clopper_pearson(wins: Any, games: Any, alpha: float) -> tuple[Any, Any]:
    """For numbers, or for arrays of them."""
    low = np.where(wins > 0, special.betaincinv(wins, games - wins + 1, alpha / 2), 0.0)
    high = np.where(wins < games, special.betainccinv(wins + 1, games - wins, alpha / 2), 1.0)
    return (low, high) if low.ndim else (float(low), float(high))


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
