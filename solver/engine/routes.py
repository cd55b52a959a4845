"""Which route answers for which game."""

from typing import Any

from solver.base.errors import TooLargeError
from solver.base.settings import Settings, size_text
from solver.engine.general import Engine
from solver.engine.route import Route
from solver.games.hilo.route import HigherLowerRoute
from solver.games.hilo.rules import HigherLower
from solver.games.yakelin.route import YakelinRoute
from solver.games.yakelin.rules import Yakelin
from solver.model.game import Game, title_of
from solver.model.strategy import Strategy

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
