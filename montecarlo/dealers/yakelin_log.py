"""How games of Yakelin are dealt and logged. The compiled code is imported only when it is to run."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np

from montecarlo.dealers.dealer import Dealer, Weights, refuse_past_most_cards
from montecarlo.dealers.logs import Cells, Log, Played, cells_of, tally_of_wins
from montecarlo.dealers.tally import Tally
from solver.games.yakelin.rules import PICTURES, Yakelin
from solver.model.game import Game

ENDINGS = ("win", "empty table", "no legal guess")


class YakelinDealer(Dealer[Yakelin]):
    """Logs the facts in its columns. The winning card is turned, but is not a suit hit or a rank hit."""

    good_strategy = "greedy"
    remembered_steps = 0  # its positions are big, and seldom recur

    @classmethod
    def takes(cls, game: Game) -> bool:
        return type(game) is Yakelin

    def refuse_unplayable(self) -> None:
        refuse_past_most_cards(self.game.cards)

    @cached_property
    def _player(self) -> Any:
        from montecarlo.dealers.yakelin import player_for

        return player_for(self.game, self.strategy.choose)

    @property
    def can_compile(self) -> bool:
        return self._player is not None

    @property
    def can_weigh(self) -> bool:
        return True

    @property
    def cost(self) -> float:
        game = self.game
        gain = Fraction(game.suit_reward, game.suits) + Fraction(game.rank_reward, game.ranks)
        turns = min(game.cards, game.table // (1 - gain)) if gain < 1 else game.cards
        look = 0 if self.strategy == game.strategies["random"] else game.cards
        return turns * (20 + look if self.compiled else 30 * game.cards * (100 + game.cards))

    def prepare_compiled(self) -> None:
        from montecarlo.dealers.yakelin import policy_for

        self._best = policy_for(self.game, self.policy) if self.policy else None

    def deal(self, seed: np.random.SeedSequence, games: int, weights: Weights) -> Log:
        from montecarlo.dealers.rng import stream_from
        from montecarlo.dealers.yakelin import deal

        return deal(self.game, self._player, self._best, stream_from(seed), games, weights)

    @property
    def columns(self) -> Sequence[str]:
        return "result", "cards_turned", "suit_hits", "rank_hits", "picture_cards"

    def facts(self, played: Played) -> tuple[int, ...]:
        cards = [event for event in played.events if not event.is_move]
        turns = [(event.before.last, self.game.card(event.name)) for event in cards]
        suit_hits = sum(guess.suit == card.suit and guess != card for guess, card in turns)
        rank_hits = sum(guess.rank == card.rank and guess != card for guess, card in turns)
        pictures = sum(card.rank in PICTURES for _, card in turns)
        return ENDINGS.index(played.end.how), len(turns), suit_hits, rank_hits, pictures

    def tally(self, log: Log) -> Tally:
        return tally_of_wins(log[0], ENDINGS, dict(zip(self.columns[1:], log[1:], strict=True)))

    def cells(self, log: Log) -> Cells:
        return cells_of(log, [ENDINGS.__getitem__, str, str, str, str])
