"""Catching rules that call `random` or change their game, whose kept answers would give a wrong value.

A few situations are asked before an engine asks them, and again once it is done. Only the answers are
compared, and only their plain data, so a game that keeps a count or a cache is never refused.
"""

import math
import random
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cached_property
from itertools import cycle, islice
from numbers import Rational
from typing import Any

from solver.base.errors import GameError
from solver.model.deck import Deck, deck_of
from solver.model.game import Game, name_of
from solver.model.situations import InPlace, fault
from solver.model.steps import ABSENT, Deal, Decision, Draw, End, Gain, Shuffle, State

FIRST = 8  # situations that are all noted; then the gaps grow, so that millions give about sixty
GROWTH = 4  # each gap is this many times smaller than the count so far
FEWEST_ASKS = 48  # in all, since lots may fall the same way twice
SUSPECTS, SUSPECT_ASKS = 20, 1000  # of situations that are seen to call `random`
GLANCE, STUDY = 6, 100  # cards tried at each deal: for the sample, and for a suspect
PARTS_A_CARD = 8  # of one answer, since steps in place may nest without end
MOST_DEPTH = 6  # within a state
PLAIN = (int, str, bytes, type(None), Enum, Rational)
ADVICE = "it must not call random or change the game; use Draw for chance, and keep counts in the state"
Outline = list[Hashable] | None  # None if the rules raised, which is for the engine to report


class Steadiness:
    """An engine calls `note` once its count of situations is `due`, and `check` once all are asked."""

    def __init__(self, game: Game) -> None:
        self.game = game
        is_ours = type(game).__module__.startswith("solver.")
        self.due: float = math.inf if is_ours else 0
        self._noted: list[tuple[State, Outline]] = []
        self._generator: object = None  # the state of `random`, while a check is owed

    def note(self, situation: State, count: int) -> None:
        self.due = count + 1 if count < FIRST else count + count // GROWTH
        self._generator = self._generator or random.getstate()
        if not self._noted:
            self._noted.append((ABSENT, self._outline(ABSENT, GLANCE)))
        self._noted.append((situation, self._outline(situation, GLANCE)))

    def check(self, situations: Iterable[State]) -> None:
        """`situations` are read only if something has called `random`, to find out which of them do."""
        if self._generator is None:
            return
        self._ask_again(self._noted, max(len(self._noted), FEWEST_ASKS), GLANCE)
        if random.getstate() != self._generator:
            self._ask_again(list(islice(self._suspects(situations), SUSPECTS)), SUSPECT_ASKS, STUDY)
        if self._deck_has_changed():
            raise GameError(
                f"{name_of(self.game)}: its rules changed its deck; Deal takes each card out itself"
            )
        self._generator = None

    def _ask_again(self, noted: list[tuple[State, Outline]], asks: int, cards: int) -> None:
        for situation, before in islice(cycle(noted), asks):
            if before is not None and self._outline(situation, cards) not in (before, None):
                state = situation.state if isinstance(situation, InPlace) else situation
                method = "start" if state is ABSENT else "step"
                raise fault(self.game, situation, f"{method} gave two different answers, but {ADVICE}")

    def _suspects(self, situations: Iterable[State]) -> Iterator[tuple[State, Outline]]:
        for situation in situations:
            generator, outline = random.getstate(), self._outline(situation, STUDY)
            if random.getstate() != generator:
                yield situation, outline

    @cached_property
    def _deck(self) -> Deck:
        return deck_of(self.game)

    def _deck_has_changed(self) -> bool:
        if "_deck" not in vars(self):  # no deal was met, so `deck` may mean something else
            return False
        try:
            now = deck_of(self.game)
        except GameError:
            return True
        return sorted(now.copies) != sorted(self._deck.copies)

    def _outline(self, situation: State, cards: int) -> Outline:
        try:
            if isinstance(situation, InPlace):
                answer: State = situation.step
            else:
                answer = self.game.start() if situation is ABSENT else self.game.step(situation)
            return list(islice(self._parts(answer, cards), cards * PARTS_A_CARD))
        except (Exception, SystemExit):
            return None

    def _parts(self, answer: State, cards: int) -> Iterator[Hashable]:
        """Breadth first, by name, since the order of moves and cards does not matter."""
        queue: list[Iterable[State]] = [[answer]]
        for thens in queue:
            for then in thens:
                part, following = self._part(then, cards)
                queue.append(following)
                yield part

    def _part(self, then: State, cards: int) -> tuple[Hashable, Iterable[State]]:
        match then:
            case End(payoff, how):
                return (End, _plain(payoff), _plain(how)), ()
            case Gain(amount, after):
                return (Gain, _plain(amount)), [after]
            case Shuffle(after):
                return Shuffle, [after]
            case Decision(moves):
                names = sorted(moves, key=str)
                return (Decision, *map(_plain, names)), [moves[name] for name in names]
            case Draw(odds):
                names = sorted((name for name in odds if odds[name][0]), key=str)
                return (Draw, *(_plain((n, odds[n][0])) for n in names)), [odds[n][1] for n in names]
            case Deal(deal):
                stride = len(self._deck.cards) // cards | 1  # odd, to meet every suit
                return Deal, map(deal, self._deck.cards[::stride])
        # States that `reduce` merges may differ in what does not matter, such as a serial number.
        return _plain(self.game.reduce(then) if hasattr(self.game, "reduce") else then), ()


def _plain(value: Any, depth: int = 0) -> Any:
    """A state's plain data. Anything else may equal only itself, so all of that is taken to be alike."""
    if isinstance(value, PLAIN):
        return value
    if isinstance(value, float):
        return None if math.isnan(value) else value
    if depth == MOST_DEPTH:
        return None
    if isinstance(value, tuple | frozenset):
        parts = [_plain(each, depth + 1) for each in value]
        return tuple(parts) if isinstance(value, tuple) else frozenset(parts)
    if is_dataclass(value):
        return tuple(_plain(getattr(value, f.name), depth + 1) for f in fields(value) if f.compare)
    return None
