"""Arithmetic on the rows of `q`, which hold a count of several limbs in each lane."""

from typing import Any

from solver.games.yakelin.kernel.step import Step, Work, fetch
from solver.native.compiled import Array, helper
from solver.native.limbs import STRIP
from solver.native.simd import load_strip, store, true_bits, union, where


@helper
def put_larger(step: Step, work: Work, row: int, one: int, other: int) -> None:
    """Make a row from the larger of two, lane by lane. It may be one of them."""
    q, row, one, other = work.q, row * work.pitch, one * work.pitch, other * work.pitch
    for lane in range(0, step.span, STRIP):
        lead, cell = difference(step, q, one + lane, other + lane), lane
        while cell < step.size:
            fetch(step, work)
            store(q, row + cell, where(lead < 0, load_strip(q, other + cell), load_strip(q, one + cell)))
            cell += step.span


@helper
def put_difference(step: Step, work: Work, row: int, one: int, other: int) -> None:
    """Subtract limb by limb, with no borrowing."""
    q, row, one, other = work.q, row * work.pitch, one * work.pitch, other * work.pitch
    for cell in range(0, step.size, STRIP):
        store(q, row + cell, load_strip(q, one + cell) - load_strip(q, other + cell))


@helper
def same_rows(step: Step, work: Work, one: int, other: int) -> bool:
    if one != other:
        for cell in range(0, step.size, STRIP):
            if union(
                load_strip(work.q, one * work.pitch + cell) ^ load_strip(work.q, other * work.pitch + cell)
            ):
                return False
    return True


@helper
def may_meet(step: Step, work: Work, one: int, other: int) -> bool:
    """False only if two rows differ in every lane."""
    met = 0
    for lane in range(0, step.span, STRIP):
        equal = load_strip(work.q, one * work.pitch + lane) == load_strip(work.q, other * work.pitch + lane)
        met |= true_bits(equal) & ~true_bits(load_strip(step.live, lane) == 0)
    return met != 0


@helper
def difference(step: Step, q: Array, one: int, other: int) -> Any:
    """A strip that is negative in the lanes where the count at cell `one` is less than at `other`."""
    top, cell = load_strip(q, one) - load_strip(q, other), step.span
    while cell < step.size:
        top = load_strip(q, one + cell) - load_strip(q, other + cell) - (top >> 63)
        cell += step.span
    return top
