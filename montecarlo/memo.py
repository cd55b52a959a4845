"""The optimal moves of higher or lower, remembered: most positions recur, and the policy is slow to find one.

Threads share the memo. An entry is one word that names its whole position, so a race cannot mislead.
"""

from typing import NamedTuple

import numpy as np

from solver.compiled import Array, helper
from solver.hilo.handover import Leans, lean_at
from solver.hilo.rules import HigherLower

SLOT_BITS = 20
GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # 2^64 / φ, for Fibonacci hashing


class Memo(NamedTuple):
    leans: Leans
    ranks: int
    suits: int
    digits: Array  # each rank's place value in the number of a position; empty if that would overflow
    entries: Array  # 4 × position + lean + 1


def memo_of(game: HigherLower, leans: Leans) -> Memo:
    """A position's number has the cards that are out above its low 28 bits, and all else within them."""
    fits = game.ranks < 64 and game.last_call < 255 and (game.suits + 1) ** game.ranks < 1 << 33
    digits = [(game.suits + 1) ** rank << 28 for rank in range(game.ranks if fits else 0)]
    return Memo(leans, game.ranks, game.suits, np.array(digits, np.int64), np.full(1 << SLOT_BITS, -1))


@helper
def best_lean(
    memo: Memo,
    decision: int,
    out: Array,
    showing: int,
    aces: int,
    calls: int,
    lives: int,
    scratch: Array,
) -> int:
    """As `lean_at`, from the cards that are `out`. `scratch` has room for 2 × ranks + 8 numbers."""
    position = slot = 0
    if len(memo.digits):
        position = decision | aces << 2 | showing << 4 | calls << 10 | lives << 18
        for place in range(len(out)):
            position += memo.digits[out[place] - 1]
        slot = int(np.int64(np.uint64(position) * GOLDEN >> np.uint64(64 - SLOT_BITS)))
        entry = memo.entries[slot]
        if entry >> 2 == position:
            return int(entry & 3) - 1
    unseen = scratch[: memo.ranks]
    for rank in range(memo.ranks):
        unseen[rank] = memo.suits
    for place in range(len(out)):
        unseen[out[place] - 1] -= 1
    lean = lean_at(memo.leans, decision, unseen, showing, aces, calls, lives, scratch[memo.ranks :])
    memo.entries[slot] = 4 * position + 1 + (lean > 0) - (lean < 0)
    return lean
