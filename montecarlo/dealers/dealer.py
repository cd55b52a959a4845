"""Which dealer plays which game, and what a game costs it."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from random import Random
from types import ModuleType
from typing import Any

import numpy as np

from montecarlo.dealers.logs import Log, scribe_for
from montecarlo.dealers.plain import Loop
from montecarlo.dealers.tally import Tally
from solver.base.errors import RulesError, TooLargeError
from solver.base.settings import Settings
from solver.engine.route import is_built_in
from solver.games.hilo.rules import HigherLower
from solver.games.yakelin.rules import Yakelin
from solver.model.game import Game, title_of
from solver.model.positions import start_of
from solver.model.strategy import Strategy
from solver.questions.policy import Policy

MOST_CARDS = 1_000_000  # in a deck, and calls in a game
LONGEST_GAME = 3e9  # nanoseconds: Ctrl-C waits for a compiled game to finish


@dataclass
class Dealer:
    """Plays one game with one strategy. It is light, and can be sent elsewhere, until it is prepared."""

    game: Game
    strategy: Strategy
    settings: Settings
    weighted: bool = False
    policy: Policy | None = None  # this game's optimal policy, if it is already solved

    def __post_init__(self) -> None:
        game = self.game
        if not is_built_in(game):
            start_of(game)
        elif max(getattr(game, size, 0) for size in ("cards", "last_call")) > MOST_CARDS:
            raise TooLargeError(f"the simulator deals at most {MOST_CARDS:,} cards or rounds a game")
        if self.cost > LONGEST_GAME:
            raise TooLargeError(
                f"one game of {title_of(game)} would take about {self.cost / 1e9:,.0f} s to simulate; "
                "try a smaller deck"
            )
        if self.weighted and (not self.compiled or getattr(game, "goal", "win") != "win"):
            raise RulesError(
                "--estimator weighted measures the chance to win hilo or yakelin with a built-in strategy"
            )

    @cached_property
    def _player(self) -> Any:
        return (
            _kernels(self.game).player_for(self.game, self.strategy.choose)
            if is_built_in(self.game)
            else None
        )

    @property
    def compiled(self) -> bool:
        return self._player is not None

    @cached_property
    def cost(self) -> float:
        """Roughly the nanoseconds that a game takes. It sizes the chunks, so a seed's games depend on it."""
        game = self.game
        if type(game) is HigherLower:
            endless = self.weighted or game.goal == "score" or game.ranks == 2
            calls = game.last_call if endless else min(game.last_call, 5 * game.lives)
            return calls * (20 + calls if self.compiled else 100 * game.ranks * (30 + game.ranks))
        if type(game) is Yakelin:
            gain = Fraction(game.suit_reward, game.suits) + Fraction(game.rank_reward, game.ranks)
            turns = min(game.cards, game.table // (1 - gain)) if gain < 1 else game.cards
            look = 0 if self.strategy == game.strategies["random"] else game.cards
            return turns * (20 + look if self.compiled else 30 * game.cards * (100 + game.cards))
        return 1e5

    def prepare(self) -> None:
        """Solve the policy, if it is needed, before threads start to play."""
        game, strategy = self.game, self.strategy
        if strategy.optimal:
            self.policy = self.policy or Policy(game, **vars(self.settings))
            strategy = Strategy(strategy.name, self.policy)
        if self.compiled:
            self._best = self.policy and _kernels(game).policy_for(game, self.policy)
        else:
            room = 0 if isinstance(game, Yakelin) else 200_000  # its positions are big, and seldom recur
            self._loop = Loop(game, strategy, self.settings.max_states, room)

    def play(self, seed: np.random.SeedSequence, games: int, rows: bool) -> tuple[Tally, str]:
        """The totals of some games and, if asked for, their rows of CSV."""
        scribe, weights = scribe_for(self.game), np.empty(games * self.weighted)
        log: Log
        if self.compiled:
            from montecarlo.dealers.rng import stream_from

            log = _kernels(self.game).deal(
                self.game, self._player, self._best, stream_from(seed), games, weights
            )
        else:
            random = Random(seed.generate_state(4).astype("<u4").tobytes())
            log = scribe.log(self._loop.play(random) for _ in range(games))
        if self.weighted:
            return Tally(games, Fraction(weights.sum()), Fraction(np.square(weights).sum())), ""
        return scribe.tally(log), scribe.rows(log) if rows else ""


def _kernels(game: Game) -> ModuleType:
    """Imported late, since numba is slow to load."""
    if type(game) is HigherLower:
        from montecarlo.dealers import hilo

        return hilo
    from montecarlo.dealers import yakelin

    return yakelin
