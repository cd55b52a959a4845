"""The plain dealer: a Python loop over the game protocol, which plays any game with any strategy."""

from bisect import bisect
from collections.abc import Sequence
from fractions import Fraction
from itertools import accumulate
from math import lcm
from random import Random

from montecarlo.dealers.logs import Event, Played
from solver.base.errors import GameError
from solver.model.game import Game, name_of, unhashable
from solver.model.positions import Settled, describe, settled, start_of
from solver.model.steps import Draw, End, State
from solver.model.strategy import GAVE_UP, Strategy


class Loop:
    """Plays games one step at a time. It remembers the first `room` states that steps lead to."""

    def __init__(self, game: Game, strategy: Strategy, most_steps: int, room: int) -> None:
        self.game, self.strategy, self.most_steps, self.room = game, strategy, most_steps, room
        self.known: dict[State, Settled] = {}

    def play(self, random: Random) -> Played:
        state, events = start_of(self.game), list[Event]()
        gained: int | Fraction = 0
        while len(events) <= self.most_steps:
            state, step, gain = self._settled(state)
            gained += gain
            if isinstance(step, End):
                return Played(events, state, End(gained + step.payoff, step.how))
            if isinstance(step, Draw):
                name = _pick(random, list(step.cards), [weight for weight, _ in step.cards.values()])
                after = step.cards[name][1]
            elif lottery := self.strategy.lottery(self.game, state, step):
                name = _pick(random, list(lottery), _whole(list(lottery.values())))
                after = step.moves[name]
            else:
                return Played(events, state, End(gained, GAVE_UP.how))
            events.append(Event(state, name, not isinstance(step, Draw)))
            state = after
        raise GameError(
            f"{name_of(self.game)} may never end under strategy {self.strategy.name}: a game passed "
            f"{self.most_steps:,} steps (--max-states), and was at {describe(self.game, state)[:120]}"
        )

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


def _pick(random: Random, names: Sequence[str], weights: Sequence[int]) -> str:
    """Exact for weights of any size, which `Random.choices` is not."""
    ends = list(accumulate(weights))
    return names[bisect(ends, random.randrange(ends[-1]))]


def _whole(weights: Sequence[int | Fraction]) -> list[int]:
    scale = lcm(*(weight.denominator for weight in weights))
    return [int(weight * scale) for weight in weights]
