"""What the cards of a deck look like.

Rules that never look at suits deal bare ranks, such as four copies of "7". The page shows each copy as a
different real card, and likewise for bare suits and colours. That is decoration: the rules get the name.
"""

from collections.abc import Hashable, Sequence
from typing import NamedTuple

from solver.model.cards import JOKER, Card, rank_name
from solver.model.deck import Deck

RANKS = range(1, 14)
SUITS = range(1, 5)
SUITS_NAMED = {"clubs": [1], "diamonds": [2], "hearts": [3], "spades": [4], "red": [3, 2], "black": [4, 1]}


class Face(NamedTuple):
    name: str  # the deck's own
    copies: int
    mark: str  # in its corners
    suit: int  # from 1 to 4, or 0 for a card that shows only its mark
    group: str  # its bar among the odds of the next card


def faces_of(deck: Deck) -> list[list[Face]]:
    """For each card of the deck, the faces that its copies share between them."""
    ranks = {rank_name(rank): rank for rank in range(1, len(RANKS) + len(deck.cards))}
    if not set(deck.names) <= {*ranks, str(JOKER)}:  # a 7 among stars and circles is no playing card
        ranks = {}
    found = []
    for card, name, copies in zip(deck.cards, deck.names, deck.copies, strict=True):
        looks = _looks(card, name, ranks.get(name))[:copies]
        found.append(_shared(card, name, copies, looks))
    return found


def _looks(card: Hashable, name: str, rank: int | None) -> list[Card]:
    if isinstance(card, Card):
        return [card] if card.suit in SUITS else []
    if rank:
        return [Card(rank, suit) for suit in reversed(SUITS)]
    return [Card(rank, suit) for rank in RANKS for suit in SUITS_NAMED.get(name, ())]


def _shared(card: Hashable, name: str, copies: int, looks: Sequence[Card]) -> list[Face]:
    group = rank_name(card.rank) if isinstance(card, Card) and card != JOKER else name
    if not looks:
        return [Face(name, copies, name, 0, group)]
    each, spare = divmod(copies, len(looks))
    return [
        Face(name, each + 1 if place < spare else each, rank_name(look.rank), look.suit, group)
        for place, look in enumerate(looks)
    ]
