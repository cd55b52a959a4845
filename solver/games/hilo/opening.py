"""The cards that come before the first call."""

from fractions import Fraction

from solver.games.hilo.position import Position
from solver.games.hilo.rules import HigherLower
from solver.model.positions import following

Chances = list[tuple[Position, Fraction]]


def turned(game: HigherLower, at: Position) -> Chances:
    """What the first card or a swap can lead to, past any jokers that are set aside."""
    found, waiting = [], [(at, Fraction(1))]
    while waiting:
        before, chance = waiting.pop()
        left = before.left
        for after in following(game, before).values():
            copies = before.jokers if after.jokers < before.jokers else before.unseen[after.showing - 1]
            if after.phase == before.phase:
                waiting.append((after, chance * Fraction(copies, left)))
            else:
                found.append((after, chance * Fraction(copies, left)))
    return found
