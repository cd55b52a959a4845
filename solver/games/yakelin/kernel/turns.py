"""One turn from one deck, as both sweeps see it: the guesses, a strategy's shares, and the cards turned."""

from typing import NamedTuple

import numpy as np

from solver.games.yakelin.kernel.decks import Layer, Shape
from solver.native.compiled import Array, helper

MISS, SUIT, RANK = 0, 1, 2  # what a wrong card shares with the guess
BEST, GIVEN, SCORED, SUIT_FIRST, RANK_FIRST = range(5)  # GIVEN: each slot stands for a guess already made
AHEAD = 24  # outcomes: how early a row is fetched from memory


class Turn(NamedTuple):
    """A layer, the one below it, and how the game is played between them."""

    shape: Shape
    layer: Layer
    below: Layer
    play: int
    repeat: bool
    scores: Array  # [unseen in suit, unseen in rank], for SCORED


class Deck(NamedTuple):
    """One thread's notes on the deck in hand. Guesses are its slots, numbered from 0."""

    kind: Array  # [guess]
    suit: Array
    score: Array
    cards: Array  # how many legal cards the guess stands for
    share: Array  # its chance under the strategy is share / among
    among: Array
    in_suit: Array  # [suit]
    group: Array  # [outcome]: 3 × guess + MISS, SUIT or RANK
    target: Array  # the slot of the guess in the deck that is left
    ways: Array  # how many cards lead there


def new_deck(shape: Shape, most: int) -> Deck:
    """Notes for decks of `most` slots or fewer."""
    by_guess = [np.zeros(most + len(shape.offset[0]), np.uint32) for _ in range(7)]
    return Deck(*by_guess, *(np.zeros(most * (most + 8) + AHEAD, np.uint32) for _ in range(3)))


@helper
def list_guesses(turn: Turn, index: int, deck: Deck) -> int:
    kinds, suits = turn.shape.offset.shape
    guesses = 0
    for kind in range(kinds):
        for suit in range(suits):
            deck.kind[guesses], deck.suit[guesses] = kind, suit
            guesses += (turn.layer.counts[index, kind] > 0) & (turn.shape.offset[kind, suit] >= 0)
    return guesses


@helper
def list_outcomes(turn: Turn, index: int, deck: Deck, guesses: int) -> int:
    """Every way for a guess to be wrong, by class of guess and of the card turned."""
    shape, layer, below, outcomes = turn.shape, turn.layer, turn.below, np.uint64(0)
    children = layer.child[layer.first[index] :]
    for card in range(guesses):
        kind, suit = deck.kind[card], deck.suit[card]
        if not kind >> suit & 1:
            continue
        child, order, columns = (
            children[card],
            layer.order[layer.first[index] + card],
            layer.counts[index, kind],
        )
        first, place = below.first[child], below.place[child]
        renamed, offset = shape.kind_under[order], shape.offset_under[order]
        for guess in range(guesses):  # the card is in another column
            own_kind, own_suit = deck.kind[guess], deck.suit[guess]
            deck.target[outcomes] = first + place[renamed[own_kind]] + offset[own_kind, own_suit]
            deck.group[outcomes] = 3 * guess + SUIT * (own_suit == suit)
            deck.ways[outcomes] = ways = columns - (own_kind == kind)
            outcomes += np.uint64(ways > 0)
        left = np.uint32(kind ^ 1 << suit)
        for guess in range(layer.place[index, kind], layer.place[index, kind] + shape.slots[kind]):
            deck.target[outcomes] = first + place[renamed[left]] + offset[left, deck.suit[guess]]
            deck.group[outcomes], deck.ways[outcomes] = 3 * guess + RANK, 1  # or in the guess's own
            outcomes += np.uint64(guess != card)
    return int(np.int64(outcomes))


@helper
def legal_cards(turn: Turn, index: int, deck: Deck, guess: int, last: int) -> int:
    """How many cards of a class may be named after `last`."""
    columns = turn.layer.counts[index, deck.kind[guess]]
    if turn.repeat:
        return int(columns)
    return int((columns - (deck.kind[guess] == deck.kind[last])) * (deck.suit[guess] != deck.suit[last]))


@helper
def set_shares(turn: Turn, index: int, deck: Deck, guesses: int, last: int) -> None:
    """The chance that a fixed strategy makes each guess after `last`. All are 0 if none is legal."""
    shape, suits = turn.shape, turn.shape.offset.shape[1]
    barred = 0 if turn.repeat or turn.play == SCORED else 1 << deck.suit[last]
    for suit in range(suits):
        deck.in_suit[suit] = 0
    for guess in range(guesses):
        unseen = deck.kind[guess] >> deck.suit[guess] & 1
        deck.cards[guess] = legal_cards(turn, index, deck, guess, last) * unseen
        counted = (
            turn.layer.counts[index, deck.kind[guess]] * unseen if turn.play == SCORED else deck.cards[guess]
        )
        deck.in_suit[deck.suit[guess]] += counted
    top = 0
    for guess in range(guesses):  # the score that picks a card, or picks the suit or rank to choose within
        in_suit, in_rank = deck.in_suit[deck.suit[guess]], shape.size[deck.kind[guess] & ~barred]
        score = (
            turn.scores[in_suit, in_rank]
            if turn.play == SCORED
            else in_suit
            if turn.play == SUIT_FIRST
            else in_rank
        )
        deck.score[guess] = score * (deck.cards[guess] > 0)
        top = max(top, deck.score[guess])
    tied = 0
    for guess in range(guesses):
        deck.share[guess] = deck.cards[guess] * (deck.score[guess] == top)
        tied += deck.share[guess]
    for guess in range(guesses):
        deck.among[guess] = tied
    if turn.play != SCORED and tied:
        _choose_within(turn, deck, guesses, barred, tied // top)


@helper
def _choose_within(turn: Turn, deck: Deck, guesses: int, barred: int, groups: int) -> None:
    """The second step of suit-first and rank-first, in each of `groups` tied suits or ranks."""
    by_suit = turn.play == SUIT_FIRST
    group = deck.suit if by_suit else deck.kind
    for guess in range(guesses):
        score = turn.shape.size[deck.kind[guess] & ~barred] if by_suit else deck.in_suit[deck.suit[guess]]
        deck.score[guess] = score * (deck.share[guess] > 0)
    for guess in range(guesses):
        if deck.share[guess]:
            tied = beaten = 0
            for other in range(guesses):
                rival = deck.score[other] * (group[other] == group[guess])
                tied += (rival == deck.score[guess]) * (deck.cards[other] if by_suit else 1)
                beaten |= rival > deck.score[guess]
            deck.share[guess], deck.among[guess] = deck.share[guess] * (not beaten), groups * tied
