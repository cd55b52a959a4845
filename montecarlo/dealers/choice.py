"""Which dealer plays which game."""

from typing import Any

from montecarlo.dealers.dealer import Dealer
from montecarlo.dealers.deck import DeckDealer
from montecarlo.dealers.hilo_log import HigherLowerDealer
from montecarlo.dealers.yakelin_log import YakelinDealer
from solver.base.errors import RulesError, TooLargeError
from solver.base.settings import Settings
from solver.model.game import Game, title_of
from solver.model.strategy import Strategy
from solver.questions.policy import Policy

# The first that takes a game plays it.
DEALERS: tuple[type[Dealer[Any]], ...] = (HigherLowerDealer, YakelinDealer, DeckDealer, Dealer)
LONGEST_GAME = 3e9  # nanoseconds: Ctrl-C waits for a compiled game to finish


def kind_of_dealer(game: Game) -> type[Dealer[Any]]:
    return next(kind for kind in DEALERS if kind.takes(game))


def dealer_for(
    game: Game,
    strategy: Strategy,
    settings: Settings,
    *,
    weighted: bool = False,
    policy: Policy | None = None,
    history: bool = False,
) -> Dealer[Any]:
    dealer = kind_of_dealer(game)(game, strategy, settings, weighted, policy, history)
    dealer.refuse_unplayable()
    if dealer.cost > LONGEST_GAME:
        raise TooLargeError(
            f"one game of {title_of(game)} would take about {dealer.cost / 1e9:,.0f} s to simulate; "
            "try a smaller deck"
        )
    if weighted and not (dealer.compiled and dealer.can_weigh):
        raise RulesError(
            "--estimator weighted measures the chance to win, for a game and strategy with a dealer of "
            f"their own; {title_of(game)}, strategy {strategy.name}, needs --estimator plain"
        )
    return dealer
