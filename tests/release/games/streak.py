"""A game with a cycle and a real decision: build a streak of higher-or-lower calls, or bank it.

    nextcard policy examples/streak.py:Streak --top 20

Every card comes from a full deck. A streak of n right calls banks n². A wrong call loses everything, and
an equal rank starts the game again. The tests check its value against the model checker Storm.
"""

from dataclasses import dataclass

from solver import Decision, Draw, End


@dataclass(frozen=True)
class Streak:
    ranks: int = 13
    longest: int = 8  # a streak this long is banked

    def start(self):
        return "deal", 0, 0

    def step(self, state):
        phase, showing, streak = state
        if phase == "lost":
            return End(0, "wrong call")
        if phase == "bank" or streak == self.longest:
            return End(streak**2, "banked")
        if phase == "call":
            return Decision({move: (move, showing, streak) for move in ("higher", "lower", "bank")})
        return Draw({str(rank): (1, self.turn(state, rank)) for rank in range(1, self.ranks + 1)})

    def turn(self, state, rank):
        phase, showing, streak = state
        if phase == "deal":
            return "call", rank, 0
        if rank == showing:
            return self.start()
        return ("call", rank, streak + 1) if (rank > showing) == (phase == "higher") else ("lost", 0, 0)

    def describe(self, state):
        return f"{state[1]} showing, streak of {state[2]}"
