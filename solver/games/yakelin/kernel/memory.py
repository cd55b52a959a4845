"""How much memory a Yakelin sweep takes, worked out before anything is allocated."""

import math
from collections.abc import Sequence
from functools import lru_cache

from solver.base.errors import TooLargeError
from solver.base.settings import Settings
from solver.games.yakelin.burnside import decks_by_layer, slots_by_layer
from solver.games.yakelin.kernel.lanes import Lane, padded
from solver.games.yakelin.rules import Yakelin
from solver.model.game import title_of
from solver.native.limbs import limb_bits, limbs_for

INSTEAD = "fewer --suits or --ranks, or simulate"
MOST_CARDS, MOST_SIDE = 1000, 8  # a column is a byte


def refuse_huge(game: Yakelin, settings: Settings) -> None:
    """Refuse by a cheap lower bound, so that no huge deck is even counted."""
    rows, columns = (min(side, 4 * MOST_CARDS) for side in sorted((game.suits, game.ranks)))
    rows = min(rows, 12)
    decks = math.comb(columns + 2**rows - 1, columns) // math.factorial(rows)
    settings.require(decks * (3 * 2**rows + 16), title_of(game), INSTEAD, at_least=True)
    if game.cards > MOST_CARDS or rows > MOST_SIDE:
        limit = f"{MOST_CARDS:,} cards, with at most {MOST_SIDE} suits or at most {MOST_SIDE} ranks"
        raise TooLargeError(f"{title_of(game)} is past the solver's limit of {limit}; try {INSTEAD}")


def states(game: Yakelin, lanes: Sequence[Sequence[Lane]]) -> int:
    _, slots = _sizes(game.suits, game.ranks, game.guess_seen)
    return sum(count * len(layer) for count, layer in zip(slots, lanes, strict=True))


def real_decks(game: Yakelin, lanes: Sequence[Sequence[Lane]]) -> int:
    """The sets of unseen cards that a game can come to, with no renaming."""
    return sum(math.comb(game.cards, n) for n, layer in enumerate(lanes) if layer)


def sweep_bytes(game: Yakelin, lanes: Sequence[Sequence[Lane]], optimal: bool) -> int:
    """Every layer's decks and links, and the two buffers of rows that take turns."""
    decks, slots = _sizes(game.suits, game.ranks, game.guess_seen)
    bits, kinds = limb_bits(game.cards), 1 << min(game.suits, game.ranks)
    limbs = [limbs_for(deals, bits) if optimal else 1 for deals in _factorials(game.cards)]
    rows = [
        count * (8 * padded(layer) * size + 4) for count, layer, size in zip(slots, lanes, limbs, strict=True)
    ]
    listing = 8 * max(slots) + (16 + 3 * kinds) * max(decks)
    return sum(decks) * (3 * kinds + 16) + sum(slots) * 6 + max(listing, max(rows[::2]) + max(rows[1::2]))


@lru_cache(8)
def _sizes(suits: int, ranks: int, guess_seen: bool) -> tuple[list[int], list[int]]:
    return decks_by_layer(suits, ranks), slots_by_layer(suits, ranks, guess_seen)


@lru_cache(8)
def _factorials(most: int) -> list[int]:
    return [math.factorial(n) for n in range(most + 1)]
