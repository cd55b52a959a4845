"""What is written down about each game.

A *log* has a row for each fact and a column for each game, whichever way the games were dealt.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from montecarlo.dealers.tally import Tally
from solver.model.steps import End, State

Log = NDArray[Any]
Cells = list[Iterable[str]]  # for each column of `--output`, its text for each game, ready for CSV


class Event(NamedTuple):
    """A move that was made or a card that was drawn, and the position before it."""

    before: State
    name: str
    is_move: bool


class Played(NamedTuple):
    """One game of the plain loop. The payoff of its `end` includes the gains."""

    events: list[Event]
    last: State
    end: End


def tally_of_wins(ending: Log, names: Sequence[str], facts: Mapping[str, Log]) -> Tally:
    """`ending` holds places in `names`, and the first name is the win."""
    counts = [int(np.count_nonzero(ending == code)) for code in range(len(names))]
    endings = Counter(dict(zip(names, counts, strict=True)))
    totals = Counter({name: int(fact.sum()) for name, fact in facts.items()})
    return Tally(len(ending), Fraction(counts[0]), Fraction(counts[0]), True, endings, totals)


def cells_of(log: Log, words: Sequence[Callable[[Any], str]]) -> Cells:
    """The first facts of a log as text, each by its own function."""
    return [map(cache(word), fact.tolist()) for word, fact in zip(words, log, strict=False)]
