"""The steps that a game is made of.

Wherever a next state is expected, any step but a `Decision` may stand in its place.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum
from fractions import Fraction
from typing import Any

State = Any  # any hashable value that holds what the rules need


class Absent(Enum):
    """Marks what was not given, since None may be a state."""

    ABSENT = "absent"


ABSENT = Absent.ABSENT


@dataclass(frozen=True, slots=True)
class Decision:
    """The player picks a move: its name, and the state that it leads to."""

    moves: Mapping[str, State]


@dataclass(frozen=True, slots=True)
class Draw:
    """Chance picks a card: its name, its whole-number weight, and the state that it leads to."""

    cards: Mapping[str, tuple[int, State]]


@dataclass(frozen=True, slots=True)
class End:
    """The game is over. A payoff of 1 for a win and 0 for a loss makes the value a chance to win."""

    payoff: int | Fraction
    how: str = ""


@dataclass(frozen=True, slots=True)
class Gain:
    """`amount`, of either sign, is added to the payoff, and the game goes on to `then`."""

    amount: int | Fraction
    then: State


@dataclass(frozen=True, slots=True)
class Deal:
    """A card of the `deck` is turned, and stays out. `then(card)` follows, or `empty` if none is left."""

    then: Callable[[Any], State]
    empty: State = ABSENT


@dataclass(frozen=True, slots=True)
class Shuffle:
    """The deck is made whole again, and the game goes on to `then`."""

    then: State


Step = Decision | Draw | End | Gain | Deal | Shuffle
STEPS = (End, Gain, Deal, Draw, Shuffle, Decision)  # for isinstance, which is slower on a union
