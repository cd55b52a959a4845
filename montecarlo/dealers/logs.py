"""What is written down about each game, and how it becomes totals and the rows of `--output`.

A log has a row for each fact and a column for each game, whichever dealer filled it.
"""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from montecarlo.dealers.tally import Tally
from solver.base.files import as_cell
from solver.base.number import fraction_text
from solver.games.hilo.rules import HigherLower
from solver.games.yakelin.rules import PICTURES, Yakelin
from solver.model.cards import rank_name
from solver.model.game import Game
from solver.model.steps import End, State

Log = NDArray[Any]
HILO_ENDINGS = ("win", "wrong call", "tie")
YAKELIN_ENDINGS = ("win", "empty table", "no legal guess")
ACES = ("low", "high", "")  # undeclared only if the swap took the last card


class Event(NamedTuple):
    """A move that was made or a card that was drawn, and the state before it."""

    before: State
    name: str
    is_move: bool


class Played(NamedTuple):
    events: list[Event]
    last: State
    end: End


class Scribe(Protocol):
    """Keeps the logs of one kind of game."""

    @property
    def columns(self) -> Sequence[str]: ...

    def log(self, games: Iterable[Played]) -> Log: ...

    def tally(self, log: Log) -> Tally: ...

    def rows(self, log: Log) -> str: ...


@dataclass(frozen=True)
class HiloScribe:
    """Logs the ending, calls made, first card, card after the swap, aces, right calls and swaps."""

    game: HigherLower

    @property
    def columns(self) -> Sequence[str]:
        score = ["score"] * (self.game.goal == "score")
        return ["result", "final_round", "first_card", "card_after_swap", "aces", *score]

    @property
    def endings(self) -> Sequence[str]:
        return ("finished",) if self.game.goal == "score" else HILO_ENDINGS

    def log(self, games: Iterable[Played]) -> Log:
        return np.array([self._facts(*played) for played in games]).T

    def _facts(self, events: list[Event], last: State, end: End) -> tuple[int, ...]:
        opening = [event.before for event in events if event.before.phase == "call"] or [last]
        right = last.score if self.game.goal == "score" else last.calls - (self.game.lives - last.lives)
        swaps = sum(event.name == "swap" for event in events)
        aces = ("low", "high", "choose").index(last.aces)
        first = events[1].before.showing
        return HILO_ENDINGS.index(end.how), last.calls, first, opening[0].showing, aces, right, swaps

    def tally(self, log: Log) -> Tally:
        ending, calls, _, _, aces, right, swaps = log
        totals = {"calls": calls, "right_calls": right, "swaps": swaps, "aces_high": aces == 1}
        tally = _tally(ending, self.endings, totals)
        if self.game.goal == "score":
            tally.total, tally.is_chance = Fraction(int(right.sum())), False
            tally.squares = Fraction(int(np.square(right, dtype=np.int64).sum()))
        return tally

    def rows(self, log: Log) -> str:
        words: list[Callable[[int], str]]
        words = [self.endings.__getitem__, str, rank_name, rank_name, ACES.__getitem__, str]
        return _rows(log, words[: len(self.columns)])


@dataclass(frozen=True)
class YakelinScribe:
    """Logs the facts in its columns. The winning card is turned, but is not a suit hit or a rank hit."""

    game: Yakelin
    columns: Sequence[str] = ("result", "cards_turned", "suit_hits", "rank_hits", "picture_cards")

    def log(self, games: Iterable[Played]) -> Log:
        return np.array([self._facts(*played) for played in games]).T

    def _facts(self, events: list[Event], last: State, end: End) -> tuple[int, ...]:
        turns = [(event.before.last, self.game.card(event.name)) for event in events if not event.is_move]
        suit_hits = sum(guess.suit == card.suit and guess != card for guess, card in turns)
        rank_hits = sum(guess.rank == card.rank and guess != card for guess, card in turns)
        pictures = sum(card.rank in PICTURES for _, card in turns)
        return YAKELIN_ENDINGS.index(end.how), len(turns), suit_hits, rank_hits, pictures

    def tally(self, log: Log) -> Tally:
        return _tally(log[0], YAKELIN_ENDINGS, dict(zip(self.columns[1:], log[1:], strict=True)))

    def rows(self, log: Log) -> str:
        return _rows(log, [YAKELIN_ENDINGS.__getitem__, str, str, str, str])


class AnyScribe:
    """Logs what the protocol tells of any game."""

    columns = ("result", "payoff", "moves", "draws")

    def log(self, games: Iterable[Played]) -> Log:
        return np.array([self._facts(*played) for played in games], object).T

    def _facts(self, events: list[Event], last: State, end: End) -> tuple[object, ...]:
        payoff, moves = Fraction(end.payoff), sum(event.is_move for event in events)
        return str(end.how) or f"payoff {fraction_text(payoff)}", payoff, moves, len(events) - moves

    def tally(self, log: Log) -> Tally:
        endings, payoffs, moves, draws = log
        totals = Counter(moves=sum(moves), draws=sum(draws))
        return Tally(
            len(payoffs), payoffs.sum(), (payoffs**2).sum(), set(payoffs) <= {0, 1}, Counter(endings), totals
        )

    def rows(self, log: Log) -> str:
        text = io.StringIO()
        rows = ((as_cell(how), fraction_text(payoff), *counts) for how, payoff, *counts in log.T)
        csv.writer(text, lineterminator="\n").writerows(rows)
        return text.getvalue()


def scribe_for(game: Game) -> Scribe:
    if type(game) is HigherLower:
        return HiloScribe(game)
    return YakelinScribe(game) if type(game) is Yakelin else AnyScribe()


def _tally(ending: Log, names: Sequence[str], facts: dict[str, Log]) -> Tally:
    """The first ending is the win."""
    counts = [int(np.count_nonzero(ending == code)) for code in range(len(names))]
    endings = Counter(dict(zip(names, counts, strict=True)))
    totals = Counter({name: int(fact.sum()) for name, fact in facts.items()})
    return Tally(len(ending), Fraction(counts[0]), Fraction(counts[0]), True, endings, totals)


def _rows(log: Log, words: Sequence[Callable[[int], str]]) -> str:
    columns = [map(cache(word), fact.tolist()) for word, fact in zip(words, log, strict=False)]
    return "\n".join(map(",".join, zip(*columns, strict=True))) + "\n"
