"""Optimal play, kept for the forward sweep and the dealer: the exact order of each deck's good guesses.

A guess is *good* in a lane if it is best there after some last guess. About four are, and their order
changes seldom from lane to lane. So a deck is a few runs of lanes, each written as

    the place where it ends, its number of good guesses, and for each its label and how many beat it

After any last guess, the best guesses are the legal ones that fewest beat.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from solver.games.yakelin.kernel.best import solve_deck
from solver.games.yakelin.kernel.counts import difference
from solver.games.yakelin.kernel.step import Step, Work, fetch
from solver.native.compiled import Array, helper, kernel
from solver.native.limbs import STRIP, VECTOR
from solver.native.simd import load_strip, store, true_bits, union, unsigned, where

NOT_GOOD = 0xFFFF


class Rankings(NamedTuple):
    start: Array  # [deck]: its first run
    runs: Array


class Ranks(NamedTuple):
    """One thread's notes on the guesses that are good in any lane."""

    values: Array  # the different rows of V
    slot: Array  # [good guess]
    good: Array  # [good guess, place]: 1 where it is good
    beaten: Array  # [good guess, VECTOR + place]: how many beat it, or NOT_GOOD


def rank_decks(step: Step, work: Work, start: int, stop: int) -> Rankings:
    """Solve some decks, and return their rankings."""
    most, places = len(work.value), step.span
    ranks = Ranks(
        values=np.zeros(most + 1, np.int64),
        slot=np.zeros(most + 1, np.int64),
        good=np.zeros((most, places), np.int64),
        beaten=np.zeros((most, VECTOR + places), np.int64),
    )
    room = (stop - start) * places * (2 + 2 * most) + 2
    rankings = Rankings(np.empty(stop - start, np.int64), np.empty(room, np.uint16))
    size = _rank_decks(step, work, ranks, rankings, start, stop)
    return Rankings(rankings.start, rankings.runs[:size].copy())


def joined(parts: list[Rankings]) -> Rankings:
    offsets = np.cumsum([0, *(len(part.runs) for part in parts)])
    start = np.concatenate([part.start + offset for part, offset in zip(parts, offsets, strict=False)])
    return Rankings(start, np.concatenate([part.runs for part in parts]))


@kernel
def _rank_decks(step: Step, work: Work, ranks: Ranks, rankings: Rankings, start: int, stop: int) -> int:
    size = 0
    for deck in range(start, stop):
        good = _find_good(step, work, solve_deck(step, deck, work), ranks)
        _count_better(step, work, good, ranks)
        rankings.start[deck - start] = size
        size += _write_runs(step, work, good, ranks, rankings.runs[size:])
    return size


@helper
def _find_good(step: Step, work: Work, guesses: int, ranks: Ranks) -> int:
    """Only the lowest limbs are compared, as it does no harm to take a poor guess for a good one."""
    q, values, good = work.q, 0, 0
    for last in range(guesses):
        value, new = work.value[last], True
        for known in ranks.values[:values]:
            new &= known != value
        ranks.values[unsigned(values)] = value
        values += new
    for guess in range(guesses):
        found = 0
        for lane in range(0, step.span, STRIP):
            own, live = load_strip(q, guess * work.pitch + lane), load_strip(step.live, lane)
            met = own & 0
            for value in ranks.values[:values]:
                met = where(own == load_strip(q, value * work.pitch + lane), live, met)
            store(ranks.good, good * step.span + lane, met & 1)
            found |= union(met)
        ranks.slot[unsigned(good)] = guess
        good += found != 0
    return good


@helper
def _count_better(step: Step, work: Work, good: int, ranks: Ranks) -> None:
    for one in range(good):
        fetch(step, work)
        for lane in range(0, step.span, STRIP):
            is_good = load_strip(ranks.good[one], lane)
            better = is_good & 0
            if union(is_good):
                own = ranks.slot[one] * work.pitch + lane
                for other in range(good):
                    beats = difference(step, work.q, own, ranks.slot[other] * work.pitch + lane) >> 63
                    better += beats & load_strip(ranks.good[other], lane)
            store(ranks.beaten[one], VECTOR + lane, where(is_good == 1, better, NOT_GOOD))


@helper
def _write_runs(step: Step, work: Work, good: int, ranks: Ranks, runs: Array) -> int:
    """Returns their length."""
    beaten, run, size = ranks.beaten, 0, 0
    for lane in range(0, step.span, STRIP):
        change = load_strip(step.live, lane) & 0
        for one in range(good):
            change |= load_strip(beaten[one], VECTOR + lane) ^ load_strip(beaten[one], VECTOR + lane - 1)
        starts = true_bits(change == 0) ^ (1 << STRIP) - 1 | (lane == 0)
        while starts:
            place = lane + trailing_zeros(starts)
            starts &= starts - 1
            runs[unsigned(run)] = place
            run, size = size, size + 2
            for one in range(good):
                rank = beaten[one, unsigned(VECTOR + place)]
                runs[unsigned(size)] = work.slots.label[unsigned(ranks.slot[one])]
                runs[unsigned(size + 1)] = rank
                size += 0 if rank == NOT_GOOD else 2
            runs[unsigned(run + 1)] = (size - run) // 2 - 1
    runs[run] = step.stride
    return size
