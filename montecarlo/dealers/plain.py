"""The plain dealer: a Python loop over the game protocol, which plays any game with any strategy."""

from bisect import bisect
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate
from random import Random
from typing import TypeVar

from montecarlo.dealers.logs import Event, Played
from solver.base.errors import GameError
from solver.model.game import Game, name_of, unhashable
from solver.model.positions import MOST_GAINS, Dealt, Settled, describe, settled, start_of
from solver.model.situations import dealt, placed, rule_at
from solver.model.steps import Deal, Draw, End, Gain, State
from solver.model.strategy import GAVE_UP, Strategy, whole_weights

T = TypeVar("T")


class Loop:
    """Plays games one step at a time. It remembers the first `room` states that steps lead to."""

    def __init__(self, game: Game, strategy: Strategy, most_steps: int, room: int) -> None:
        self.game, self.strategy, self.most_steps, self.room = game, strategy, most_steps, room
        self.known: dict[State, Settled] = {}

    def play(self, random: Random) -> Played:
        state, events = start_of(self.game), list[Event]()
        gained: int | Fraction = 0
        gains_in_a_row = 0
        while len(events) <= self.most_steps:
            if isinstance(state, Dealt):
                rule = rule_at(self.game, state.situation)
                if isinstance(rule, Gain) and (gains_in_a_row := gains_in_a_row + 1) < MOST_GAINS:
                    gained += rule.amount
                    state = replace(state, situation=placed(self.game, state.situation, None, rule.then))
                    continue
                gains_in_a_row = 0
                if isinstance(rule, Deal) and any(state.unseen):
                    name, after = self._deal(random, state, rule)
                    events.append(Event(state, name, False))
                    state = after
                    continue
            state, step, gain = self._settled(state)
            gained += gain
            if isinstance(step, End):
                return Played(events, state, End(gained + step.payoff, step.how))
            if isinstance(step, Draw):
                name = _pick(random, list(step.cards), [weight for weight, _ in step.cards.values()])
                after = step.cards[name][1]
            elif lottery := self.strategy.lottery(self.game, state, step):
                name = _pick(random, list(lottery), whole_weights(lottery))
                after = step.moves[name]
            else:
                return Played(events, state, End(gained, GAVE_UP.how))
            events.append(Event(state, name, not isinstance(step, Draw)))
            state = after
        raise GameError(
            f"{name_of(self.game)} may never end under strategy {self.strategy.name}: a game passed "
            f"{self.most_steps:,} steps (--max-states), and was at {describe(self.game, state)[:120]}"
        )

    def _deal(self, random: Random, at: Dealt, deal: Deal) -> tuple[str, Dealt]:
        """The card that `settled` would give, without a position for each of the others."""
        place = _pick(random, range(len(at.unseen)), at.unseen)
        name, then = at.deck.names[place], dealt(self.game, at.situation, deal, at.deck.cards[place])
        unseen = (*at.unseen[:place], at.unseen[place] - 1, *at.unseen[place + 1 :])
        return name, Dealt(placed(self.game, at.situation, name, then), unseen, at.deck)

    def _settled(self, state: State) -> Settled:
        try:
            found = self.known.get(state)
        except TypeError:
            raise unhashable(state) from None
        if found is None:
            found = settled(self.game, state)
            if self.room > 0 and not isinstance(step := found.step, End):
                self.known[state] = found
                self.room -= len(step.cards if isinstance(step, Draw) else step.moves)
        return found


def _pick(random: Random, names: Sequence[T], weights: Sequence[int]) -> T:
    """Exact for weights of any size, which `Random.choices` is not."""
    ends = list(accumulate(weights))
    return names[bisect(ends, random.randrange(ends[-1]))]
