"""Which route answers for which game."""

from typing import Any

from solver.engine import Engine
from solver.errors import TooLargeError
from solver.game import Game, title_of
from solver.hilo.route import HigherLowerRoute
from solver.hilo.rules import HigherLower
from solver.route import Route
from solver.strategy import Strategy
from solver.work import Settings, size_text
from solver.yakelin.route import YakelinRoute
from solver.yakelin.rules import Yakelin

_ROUTES: dict[type, Route[Any]] = {HigherLower: HigherLowerRoute(), Yakelin: YakelinRoute()}


def is_built_in(game: Game) -> bool:
    """A subclass may have changed the rules, so it counts as the user's own game."""
    return type(game) in _ROUTES


def route_for(game: Game) -> Route[Any]:
    return _ROUTES.get(type(game)) or Route()


def listed_engine(game: Game, strategy: Strategy, settings: Settings) -> Engine:
    """Every state, listed and solved with no kernel. Too many are refused at once, if the route can tell."""
    if (positions := route_for(game).positions(game, settings)) * 2 > settings.max_states:
        raise TooLargeError(
            f"{title_of(game)} has about {positions:,} positions, or {size_text(positions * 150)} as text: "
            f"too many to list within --max-states {settings.max_states:,}; try a smaller game, or advise"
        )
    engine = Engine(game, strategy, settings)
    engine.start()
    return engine
