"""Every deck up to renaming suits and ranks, a layer at a time, with the deck that each card leads to.

Here "suits" are the shorter side of the grid of cards. A rank is a *column*, whose *kind* is the bit mask
of its unseen suits, and a deck is the count of each kind. A *slot* is a class of guesses: (kind, suit).

A deck's key is the sum of a fixed random number for each column. Its canonical form is the order of suits
with the least key, and turning a card changes all those keys by one addition. Every match of keys is
checked against the counts, so nothing rests on chance.
"""

import hashlib
from functools import partial
from itertools import permutations
from typing import NamedTuple

import numpy as np

from solver.native.compiled import Array, helper, kernel
from solver.native.limbs import PACK
from solver.native.simd import add, add_row, fill_row, if_less, load, splat, store, subtract
from solver.native.walk import Walk


class Shape(NamedTuple):
    keys: Array  # [kind, order of suits]: a column's share of the key; order 0 again fills the last pack
    kind_under: Array  # [order, kind]
    suit_under: Array  # [order, suit]
    offset: Array  # [kind, suit]: the slot's place among those of its kind, or -1 if it cannot be named
    offset_under: Array  # [order, kind, suit]: the same once they are renamed
    slots: Array  # [kind]: how many it has
    size: Array  # [kind]: its unseen cards


class Layer(NamedTuple):
    """The decks with one number of unseen cards."""

    keys: Array  # [deck]
    counts: Array  # [deck, kind]
    first: Array  # [deck]: its first slot; one more entry ends the last deck
    place: Array  # [deck, kind]: the kind's first slot, from the deck's first
    child: Array  # [slot]: the deck left when such a card is turned
    order: Array  # [slot]: the order of suits that makes that deck canonical


class Found(NamedTuple):
    """The next layer's decks so far."""

    keys: Array
    counts: Array
    table: Array  # a hash table of their numbers
    size: Array  # [0]


def shape_of(suits: int, guess_seen: bool) -> Shape:
    orders = np.array(list(permutations(range(suits))))
    unseen = np.arange(1 << suits)[:, None] >> np.arange(suits) & 1
    kind_under = (1 << orders) @ unseen.T
    shares = np.frombuffer(hashlib.shake_128(b"columns").digest(8 << suits), "<i8")
    named = unseen | guess_seen
    offset = np.where(named, named.cumsum(1) - 1, -1)
    keys = shares[np.vstack([kind_under, kind_under[[0] * (-len(orders) % PACK)]]).T].astype(np.int64, "C")
    offset_under = offset.astype(np.int8)[kind_under[:, :, None], orders[:, None, :]]
    renaming = kind_under.astype(np.uint8), orders.astype(np.uint8)
    return Shape(keys, *renaming, offset, np.ascontiguousarray(offset_under), named.sum(1), unseen.sum(1))


def layer_of(shape: Shape, keys: Array, counts: Array) -> Layer:
    sizes = (counts > 0) * shape.slots.astype(np.uint8)
    ends = sizes.cumsum(1, dtype=np.uint8)
    first = np.concatenate([[0], ends[:, -1].cumsum(dtype=np.int64)])
    return Layer(
        keys, counts, first, ends - sizes, np.empty(first[-1], np.uint32), np.empty(first[-1], np.uint16)
    )


def single(shape: Shape, columns: list[int]) -> tuple[Layer, int]:
    """The layer of just one deck, given its columns' kinds; and the order that makes it canonical."""
    keys = shape.keys[columns].sum(0)
    order = int(keys.argmin())
    counts = np.bincount(shape.kind_under[order, columns], minlength=len(shape.slots))
    return layer_of(shape, keys[order : order + 1], counts[None].astype(np.int16)), order


def listing_costs(shape: Shape) -> tuple[int, int, int]:
    """Nanoseconds a deck, for the three passes of `next_layer`."""
    return 15 * shape.keys.shape[1], 300, 25 * len(shape.slots)


def next_layer(shape: Shape, layer: Layer, most: int, walk: Walk) -> Layer:
    """The decks, `most` at most, that are one card smaller. Links `layer` to them."""
    decks, slots, orders = len(layer.keys), len(layer.child), shape.keys.shape[1]
    most, wanted = min(most, slots), np.empty(slots, np.int64)
    keys, counts = np.empty(most, np.int64), np.empty((most, len(shape.slots)), np.int16)
    found = Found(keys, counts, np.full(2 << most.bit_length(), -1, np.int32), np.zeros(1, np.int64))
    keying, linking, checking = listing_costs(shape)
    walk.run(
        lambda *span: _child_keys(shape, layer, wanted, np.empty(orders + 2 * PACK, np.int64), *span),
        decks,
        keying,
    )
    walk.run(partial(_link, shape, layer, wanted, found), decks, linking, serial=True)
    if any(walk.run(partial(_clash, shape, layer, counts), decks, checking)):
        raise AssertionError("two decks share a key")
    return layer_of(shape, keys[: found.size[0]], counts[: found.size[0]])


@kernel
def _child_keys(shape: Shape, layer: Layer, wanted: Array, keys: Array, start: int, stop: int) -> None:
    (kinds, suits), orders = shape.offset.shape, shape.keys.shape[1]
    for deck in range(start, stop):
        fill_row(keys, 0, orders, 0)
        for kind in range(kinds):
            add_row(keys, 0, shape.keys, kind * orders, layer.counts[deck, kind], orders)
        slot = layer.first[deck]
        for kind in range(kinds):
            for suit in range(suits if layer.counts[deck, kind] else 0):
                if shape.offset[kind, suit] >= 0:
                    wanted[slot], layer.order[slot] = _least(shape, keys, kind, kind & ~(1 << suit))
                    layer.child[slot] = kind << 8 | suit  # for `_link`, which replaces it
                    slot += 1


@helper
def _least(shape: Shape, keys: Array, before: int, after: int) -> tuple[int, int]:
    """The least key once a column changes its kind, and its order. `keys` ends with two spare packs."""
    orders = shape.keys.shape[1]
    least, start = splat(keys, 2**63 - 1), splat(keys, 0)
    for order in range(0, orders, PACK):
        change = subtract(load(shape.keys, after * orders + order), load(shape.keys, before * orders + order))
        key = add(load(keys, order), change)
        least, start = if_less(key, least, key, least), if_less(key, least, splat(keys, order), start)
        store(keys, orders, least)
        store(keys, orders + PACK, start)
    best = orders
    for lane in range(orders + 1, orders + PACK):
        best = lane if keys[lane] < keys[best] else best
    order = keys[best + PACK] + best - orders
    return int(keys[best]), order if order < len(shape.kind_under) else 0


@kernel
def _link(shape: Shape, layer: Layer, wanted: Array, found: Found, start: int, stop: int) -> None:
    """Number the children in a hash table."""
    keys, counts, table, size = found
    for deck in range(start, stop):
        for slot in range(layer.first[deck], layer.first[deck + 1]):
            kind, suit = layer.child[slot] >> 8, layer.child[slot] & 255
            layer.child[slot] = 0
            if not kind >> suit & 1:
                continue
            cell = wanted[slot] & (len(table) - 1)
            while table[cell] >= 0 and keys[table[cell]] != wanted[slot]:
                cell = (cell + 1) & (len(table) - 1)
            if table[cell] < 0:
                table[cell], keys[size[0]] = size[0], wanted[slot]
                for other in range(counts.shape[1]):
                    counts[size[0], shape.kind_under[layer.order[slot], other]] = _left(
                        layer, deck, kind, suit, other
                    )
                size[0] += 1
            layer.child[slot] = table[cell]


@kernel
def _clash(shape: Shape, layer: Layer, counts: Array, start: int, stop: int) -> int:
    """Not 0 if some card's link leads to another deck than the one that it leaves."""
    (kinds, suits), clash = shape.offset.shape, 0
    for deck in range(start, stop):
        for kind in range(kinds):
            for suit in range(suits if layer.counts[deck, kind] else 0):
                if kind >> suit & 1:
                    slot = layer.first[deck] + layer.place[deck, kind] + shape.offset[kind, suit]
                    child, renamed = counts[layer.child[slot]], shape.kind_under[layer.order[slot]]
                    for other in range(kinds):
                        clash |= child[renamed[other]] ^ _left(layer, deck, kind, suit, other)
    return clash


@helper
def _left(layer: Layer, deck: int, kind: int, suit: int, other: int) -> int:
    """The columns of kind `other` once this card is turned."""
    return int(layer.counts[deck, other] - (other == kind) + (other == kind ^ 1 << suit))
