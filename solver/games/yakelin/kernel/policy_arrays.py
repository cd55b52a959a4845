"""Optimal play as flat arrays, for compiled code that deals real cards."""

from typing import NamedTuple

import numpy as np

from solver.base.settings import Settings
from solver.games.yakelin.kernel import reach
from solver.games.yakelin.kernel.decks import Shape
from solver.games.yakelin.rules import Yakelin
from solver.native.compiled import Array, helper


class Guesses(NamedTuple):
    """Every layer's `Rankings`, end to end, with its decks in the order of their keys."""

    shape: Shape
    repeat: bool
    lane: Array  # [unseen, table]
    lanes: Array  # [unseen]
    first_deck: Array  # [unseen]; one more entry ends the last layer
    first_run: Array  # [unseen]
    keys: Array  # [deck]
    start: Array  # [deck]
    run: Array
    beaten: Array


def guesses_of(game: Yakelin, settings: Settings) -> Guesses:
    sweep = reach.whole_game(game, settings, True, reach.RANKING_BYTES)
    lane = np.zeros((game.cards + 1, game.cards + 1), np.int64)
    # The layer of no cards is empty.
    keys, start, run, beaten = ([np.zeros(0, kind)] for kind in (np.int64, np.int64, np.uint16, np.uint8))
    for n, ranked in reach.rankings(sweep).items():
        lane[n, [each.table for each in sweep.lanes[n]]] = range(len(sweep.lanes[n]))
        order = sweep.layers[n].keys.argsort()
        keys.append(sweep.layers[n].keys[order])
        start.append(ranked.start[order] + sum(map(len, beaten)))
        run.append(ranked.run[order].ravel())
        beaten.append(ranked.beaten)
    first_deck, first_run = (np.cumsum([0, *map(len, parts)]) for parts in (keys, run))
    lanes, joined = np.array(list(map(len, sweep.lanes))), map(np.concatenate, (keys, start, run, beaten))
    return Guesses(sweep.shape, game.allow_repeat, lane, lanes, first_deck, first_run, *joined)


@helper
def best_guesses(guesses: Guesses, unseen: Array, table: int, last: int, best: Array, scratch: Array) -> int:
    """Fill `best` with every best legal card, and return their number.

    `unseen[suit, rank]` is 0 or 1. A card is suit × ranks + rank, and `last` is -1 before the first guess.
    `scratch` has room for the cards and 256 more.
    """
    shape, (suits, ranks) = guesses.shape, unseen.shape
    transposed, columns = suits > ranks, max(suits, ranks)
    kinds, place, n = scratch[:columns], scratch[columns:], 0
    for column in range(columns):
        kinds[column] = 0
        for row in range(min(suits, ranks)):
            kinds[column] |= (unseen[column, row] if transposed else unseen[row, column]) << row
        n += shape.size[kinds[column]]
    key, order = _least_key(shape, kinds)
    _place_columns(shape, order, kinds, place)
    first, lanes = guesses.first_deck[n], guesses.lanes[n]
    deck = _find(guesses.keys[first : guesses.first_deck[n + 1]], key)
    run = guesses.run[guesses.first_run[n] + deck * lanes :]
    beaten, runs = (
        guesses.beaten[guesses.start[first + deck] + run[guesses.lane[n, table]] :],
        run[lanes - 1] + 1,
    )
    free, least, count = guesses.repeat or last < 0, 256, 0
    last_suit, last_rank = divmod(last, ranks)
    for suit in range(suits):
        for rank in range(ranks):
            column, row = (suit, rank) if transposed else (rank, suit)
            offset = shape.offset[kinds[column], shape.suit_under[order, row]]
            if offset >= 0 and (free or (suit != last_suit and rank != last_rank)):
                better = beaten[(place[kinds[column]] + offset) * runs]
                if better < least:
                    least, count = better, 0
                if better == least:
                    best[count], count = suit * ranks + rank, count + 1
    return count


@helper
def _least_key(shape: Shape, kinds: Array) -> tuple[int, int]:
    least, best = 2**63 - 1, 0
    for order in range(shape.keys.shape[1]):
        key = 0
        for column in range(len(kinds)):
            key += shape.keys[kinds[column], order]
        least, best = min(key, least), order if key < least else best
    return least, best


@helper
def _place_columns(shape: Shape, order: int, kinds: Array, place: Array) -> None:
    """Rename the columns' kinds under `order`, and find each kind's first slot in the deck."""
    for kind in range(len(shape.slots)):
        place[kind] = 0
    for column in range(len(kinds)):
        kinds[column] = shape.kind_under[order, kinds[column]]
        place[kinds[column]] = shape.slots[kinds[column]]
    before = 0
    for kind in range(len(shape.slots)):
        place[kind], before = before, before + place[kind]


@helper
def _find(keys: Array, key: int) -> int:
    low, size = 0, len(keys)
    while size > 1:
        half = size // 2
        low, size = low + half * (keys[low + half] <= key), size - half
    return low
