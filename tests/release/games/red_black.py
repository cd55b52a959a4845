"""Guess red or black for each of 52 cards.

    nextcard solve examples/red_black.py:RedOrBlack

The best play gets 30.040665 right on average. That is the known closed form n − 1/2 + 2^(2n−1) / C(2n, n),
for n = 26 of each colour.
"""

from dataclasses import dataclass

from solver import Decision, Draw, End


@dataclass(frozen=True)
class RedOrBlack:
    each: int = 26

    def start(self):
        return self.each, self.each, 0, None

    def step(self, state):
        red, black, score, guess = state
        if red + black == 0:
            return End(score)
        if guess is None:
            return Decision({colour: (red, black, score, colour) for colour in ("red", "black")})
        return Draw(
            {
                "red": (red, (red - 1, black, score + (guess == "red"), None)),
                "black": (black, (red, black - 1, score + (guess == "black"), None)),
            }
        )
