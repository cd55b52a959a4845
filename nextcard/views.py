"""How a position looks in `play`."""

import sys
from collections.abc import Sequence
from functools import singledispatch

from rich.columns import Columns
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.text import Text

from nextcard.output import plain
from solver import End, Game, HigherLower, Yakelin
from solver.games.hilo.rules import Position as HigherLowerPosition
from solver.games.yakelin.rules import Position as YakelinPosition
from solver.model.cards import Card
from solver.model.positions import describe
from solver.model.steps import State

SHOWN = 8  # of the latest cards


@singledispatch
def view(game: Game, at: State, turned: Sequence[str]) -> RenderableType:
    return Group(cards(turned), Text(plain(describe(game, at))))


@view.register
def _(game: HigherLower, at: HigherLowerPosition, turned: Sequence[str]) -> RenderableType:
    facts = [
        f"Call {at.calls + 1} of {game.last_call}",
        f"aces {at.aces}" * (at.aces != "choose"),
        f"{at.lives} of {game.lives} lives" * (game.lives > 1),
        f"{at.score} right" * (game.goal == "score"),
    ]
    sides = f"{at.below} unseen cards are lower, {at.above} higher and {at.unseen[at.showing - 1]} equal"
    sides += " (with aces low)" * (at.aces == "choose")
    return Group(cards(turned), Text(", ".join(filter(None, facts)), "bold"), Text(sides, "dim"))


@view.register
def _(game: Yakelin, at: YakelinPosition, turned: Sequence[str]) -> RenderableType:
    legal, rows = set(game.legal(at)), []
    for suit in range(1, game.suits + 1):
        row = [Card(rank, suit) for rank in range(1, game.ranks + 1)]
        rows.append(Text(" ").join(_cell(card, card in at.unseen, card in legal) for card in row))
    barred = f"; no card of the suit or rank of {at.last}" if at.last and not game.allow_repeat else ""
    return Group(cards(turned), *rows, Text(f"{at.table} on the table{barred}", "bold"))


def cards(turned: Sequence[str]) -> RenderableType:
    """The latest cards side by side, the last one bright."""
    faces = [_face(name) for name in turned[-SHOWN:]]
    return Columns([Panel.fit(face, border_style="bold" if face is faces[-1] else "dim") for face in faces])


def ending(end: End) -> str:
    if end.how == "win" and end.payoff == 1:
        return "You win!"
    return (
        f"You lose: {end.how}."
        if end.how and end.how != "win" and not end.payoff
        else f"You score {end.payoff}."
    )


def _cell(card: Card, unseen: bool, legal: bool) -> Text:
    cell = _face(str(card)) if unseen else Text(".")
    cell.align("right", 3 if card.suit <= 4 else 5)
    cell.stylize("" if legal else "dim strike" if unseen else "dim")
    return cell


def _face(name: str) -> Text:
    suited = len(name) > 1 and name[-1] in "CDHS" and (name[:-1].isdigit() or name[:-1] in "AJQK")
    symbols = suited and "utf" in (sys.stdout.encoding or "").lower()
    shown = name[:-1] + "♣♦♥♠"["CDHS".index(name[-1])] if symbols else plain(name)
    return Text(shown, "red" if suited and name[-1] in "DH" else "")
