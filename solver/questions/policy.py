"""Optimal play, as an object that can be asked about any position."""

import threading
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, Unpack

from solver.base.errors import HistoryError
from solver.base.number import Number
from solver.base.settings import Options, Settings
from solver.engine.general import Engine
from solver.engine.routes import route_for
from solver.model.game import Decision, Game, State, checked, describe, step_of, title_of
from solver.model.strategy import OPTIMAL, BestPlayer


class Policy(BestPlayer):
    """The best moves of one game. It solves what it is asked about, exactly, and remembers it.

    As a strategy, it picks evenly among the moves that tie. `engine` and `settings` are not public API.
    """

    def __init__(self, game: Game, **options: Unpack[Options]) -> None:
        self.game, self.settings = checked(game), Settings(**options)
        self._lock = threading.Lock()  # an engine solves one question at a time

    def values(self, position: State) -> dict[str, Number]:
        """The value of each legal move, if the best play follows it."""
        return {move: Number.exact(self.engine.value[node]) for move, node in self._moves(position).items()}

    def best(self, position: State) -> tuple[str, ...]:
        """Every best move."""
        moves, engine = self._moves(position), self.engine
        if engine.kernel:  # its games have no loops to avoid
            most = max(engine.value[node] for node in moves.values())
            return tuple(move for move, node in moves.items() if engine.value[node] == most)
        with self._lock:
            (own,) = engine.solve([position])
        return tuple(move for move, node in moves.items() if engine.is_best(own, node))

    def __call__(self, game: Game, position: State) -> dict[str, int]:
        self._check(game)
        return dict.fromkeys(self.best(position), 1)

    @cached_property
    def engine(self) -> Engine:
        return route_for(self.game).engine(self.game, OPTIMAL, self.settings)

    def _moves(self, position: State) -> dict[str, int]:
        step = step_of(self.game, position)
        if not isinstance(step, Decision):
            raise HistoryError(f"there is no move to make at {describe(self.game, position)}")
        with self._lock:
            return dict(zip(step.moves, self.engine.solve(step.moves.values()), strict=True))

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy in another process solves afresh."""
        return partial(Policy, self.game, **vars(replace(self.settings, progress=None))), ()

    def __repr__(self) -> str:
        return f"<Policy for {title_of(self.game)}>"
