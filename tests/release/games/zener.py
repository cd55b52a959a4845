"""Guess each card of a Zener pack, five symbols five times over. Each card is shown after the guess.

    nextcard solve examples/zener.py:Zener

The best expected score is 23148348523/2677114440, about 8.65, as published under the Mathematics Stack
Exchange question "In a Zener card test using a 25-card pack and no replacement, what is the expected score?"
"""

from dataclasses import dataclass
from typing import NamedTuple

from solver import Decision, Draw, End

SYMBOLS = ("circle", "cross", "waves", "square", "star")


class Position(NamedTuple):
    unseen: tuple[int, ...]  # of each symbol
    score: int = 0
    guess: int | None = None


@dataclass(frozen=True)
class Zener:
    copies: int = 5

    def start(self):
        return Position((self.copies,) * len(SYMBOLS))

    def step(self, at):
        if not any(at.unseen):
            return End(at.score)
        if at.guess is None:
            return Decision({name: at._replace(guess=i) for i, name in enumerate(SYMBOLS)})
        return Draw({name: (at.unseen[i], self.turn(at, i)) for i, name in enumerate(SYMBOLS)})

    def turn(self, at, card):
        unseen = tuple(count - (i == card) for i, count in enumerate(at.unseen))
        return Position(unseen, at.score + (card == at.guess))

    def reduce(self, at):
        """The symbols' names do not matter: only how many of each are left."""
        return tuple(sorted(at.unseen)), at.score, None if at.guess is None else at.unseen[at.guess]

    def describe(self, at):
        left = ", ".join(f"{count} {name}" for name, count in zip(SYMBOLS, at.unseen, strict=True))
        return f"{at.score} right; {left} left"
