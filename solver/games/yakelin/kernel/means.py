"""A fixed strategy's V, in floats: as chances, or as their residues to some modulus.

Every slot has its own row, so chances are only ever added and multiplied, which the error bound needs.
"""

from typing import Any, NamedTuple

from solver.games.yakelin.kernel.guesses import winning_chances
from solver.games.yakelin.kernel.lottery import Lottery, Player, draw_up, score_slots
from solver.games.yakelin.kernel.rows import END, EXTRAS, FIRST, claim
from solver.games.yakelin.kernel.step import Step, Work, fetch, put_row, zeros
from solver.native.compiled import Array, helper, kernel
from solver.native.limbs import STRIP
from solver.native.simd import (
    clear_row,
    fused,
    load_strip,
    multiply_add,
    nearest_whole,
    store,
    unsigned,
)


class Arithmetic(NamedTuple):
    modulus: float  # 0 for plain floating point
    inverse: Array  # [k]: 1 / (k × n)
    used: Array  # [k]: set if some share was out of k


@kernel
def mean_values(
    player: Player, arithmetic: Arithmetic, lottery: Lottery, step: Step, work: Work, start: int, stop: int
) -> None:
    """Leaves n × Q for the last deck's guesses in `work`. Every slot must be an unseen card."""
    q, slots, rows, modulus = work.q, work.slots, step.rows, arithmetic.modulus
    for deck in range(start, stop):
        guesses = winning_chances(step, deck, work)
        for guess in range(guesses):
            fetch(step, work)
            for cell in range(guess * work.pitch, guess * work.pitch + step.span, STRIP):
                store(q, cell, _reduced(load_strip(q, cell), modulus))
        first = claim(rows, work.block, guesses)
        if first < 0:
            continue
        rows.of_deck[deck, FIRST], rows.of_deck[deck, EXTRAS], rows.of_deck[deck, END] = (
            first,
            first,
            first + guesses,
        )
        score_slots(player, step.shape, slots, guesses, lottery)
        for last in range(guesses):
            fetch(step, work)
            entries = draw_up(player, step.shape, slots, guesses, last, lottery)
            fetch(step, work)
            _mean(arithmetic, lottery, entries, work, guesses * work.pitch, step.span)
            fetch(step, work)
            put_row(step, first + last, work, guesses)
            fetch(step, work)
            rows.label[first + last] = slots.label[last]


@helper
def _mean(arithmetic: Arithmetic, lottery: Lottery, entries: int, work: Work, mean: int, width: int) -> None:
    """Make the lottery's mean Q in the row at `mean`. Entries with one denominator are divided together."""
    q, modulus, first = work.q, arithmetic.modulus, 0
    clear_row(q, mean, width)
    while first < entries:
        among, end = lottery.among[first], first + 1
        while end < entries and lottery.among[unsigned(end)] == among:
            end += 1
        if not arithmetic.used[among]:  # a needless write would stall the other threads
            arithmetic.used[among] = True
        for cell in range(0, width, STRIP):
            total = load_strip(q, zeros(work) * work.pitch)
            for entry in range(unsigned(first), unsigned(end)):
                guess = load_strip(q, lottery.guess[entry] * work.pitch + cell)
                total = multiply_add(guess, lottery.share[entry], total)
            total = load_strip(q, mean + cell) + _product(total, arithmetic.inverse[among], modulus)
            store(q, mean + cell, _reduced(total, modulus))
        first = end


@helper
def _reduced(whole: Any, modulus: float) -> Any:
    """A number congruent to `whole`, and hardly more than half the modulus in size. No step is rounded."""
    if not modulus:
        return whole
    return fused(nearest_whole(whole * (1 / modulus)), -modulus, whole)


@helper
def _product(left: Any, right: float, modulus: float) -> Any:
    """A product too long for a float is split in two: its rounded value, and what the rounding lost."""
    rounded = left * right
    if not modulus:
        return rounded
    return _reduced(rounded, modulus) + fused(left, right, rounded * -1)
