"""The built-in games. One with no kernel of its own is one file, and one line here."""

from typing import Any

from solver.engine.route import ROUTES, BuiltInRoute
from solver.games.bus import Bus
from solver.games.guess import Guess
from solver.games.hilo.route import HigherLowerRoute
from solver.games.hilo.rules import HigherLower
from solver.games.yakelin.route import YakelinRoute
from solver.games.yakelin.rules import Yakelin
from solver.model.built_in import BuiltIn

GAMES: dict[str, type[BuiltIn]] = {}


def add(game: type[BuiltIn], route: BuiltInRoute[Any] | None = None) -> None:
    GAMES[game.name] = game
    ROUTES[game] = route or BuiltInRoute()


add(HigherLower, HigherLowerRoute())
add(Yakelin, YakelinRoute())
add(Bus)
add(Guess)
