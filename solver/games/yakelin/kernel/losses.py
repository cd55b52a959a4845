"""What a fixed strategy loses at each state: V less the mean Q of its guesses, both under optimal play.

A loss is 0 only if every guess that the strategy may make is best. Rows of zeros are not kept, and equal rows
of one deck only once. A good strategy errs mostly with a large table, so a row's first zeros are dropped too.
"""

from typing import Any, NamedTuple

import numpy as np

from solver.games.yakelin.kernel.best import solve_deck
from solver.games.yakelin.kernel.counts import same_rows
from solver.games.yakelin.kernel.lottery import Lottery, Player, draw_up, new_lottery, score_slots
from solver.games.yakelin.kernel.step import Step, Work, fetch, zeros
from solver.native.compiled import Array, helper, kernel
from solver.native.limbs import VECTOR
from solver.native.simd import as_floats, clear_row, load, signed, splat, store, true_bits, unsigned

NO_LOSS = -1


class Losses(NamedTuple):
    row: Array  # [slot]: its first cell, or NO_LOSS
    cells: Array  # each row is its first place with a loss, and then the losses from there to `end`
    end: int  # the place after the last lane


def find_losses(player: Player, unit: Array, step: Step, work: Work, start: int, stop: int) -> Losses:
    """Solve some decks, and return their losses. `unit` is each limb's worth as a chance."""
    slots, end = step.layer.first[stop] - step.layer.first[start], int(np.flatnonzero(step.live)[-1]) + 1
    whole = Losses(np.empty(slots, np.int64), np.empty((slots, step.span)), end)
    lottery = new_lottery(step.shape, len(work.value))
    rows = whole.cells[: _find_losses(player, lottery, unit, whole, step, work, start, stop)]
    cells, first_cell = np.empty(len(rows) * (end + 1)), np.full(len(rows) + 1, NO_LOSS)
    size = _trim(rows, end, cells, first_cell)
    return Losses(first_cell[whole.row], cells[:size].copy(), end)


def joined(parts: list[Losses]) -> Losses:
    rows, offset = [], 0
    for part in parts:
        rows.append(np.where(part.row == NO_LOSS, NO_LOSS, part.row + offset))
        offset += len(part.cells)
    row = np.concatenate(rows, dtype=np.int32 if offset < 2**31 else np.int64)
    return Losses(row, np.concatenate([part.cells for part in parts]), parts[0].end)


@kernel
def _trim(rows: Array, end: int, cells: Array, first_cell: Array) -> int:
    size = 0
    for row in range(len(rows)):
        begin = 0
        while begin < end and rows[row, begin] == 0:
            begin += 1
        first_cell[row], cells[size] = size, begin
        for place in range(begin, end):
            cells[unsigned(size + 1 + place - begin)] = rows[row, unsigned(place)]
        size += 1 + end - begin
    return size


@helper
def loss_row(losses: Losses, slot: int) -> tuple[int, Array]:
    """The first place with a loss, and the losses from there on."""
    first = losses.row[slot]
    begin = int(losses.cells[first])
    return begin, losses.cells[first + 1 : first + 1 + losses.end - begin]


@kernel
def _find_losses(
    player: Player,
    lottery: Lottery,
    unit: Array,
    losses: Losses,
    step: Step,
    work: Work,
    start: int,
    stop: int,
) -> int:
    rows = 0
    for deck in range(start, stop):
        guesses, first = solve_deck(step, deck, work), rows
        score_slots(player, step.shape, work.slots, guesses, lottery)
        for last in range(guesses):
            entries = draw_up(player, step.shape, work.slots, guesses, last, lottery)
            row = NO_LOSS
            if _lose(step, work, lottery, entries, work.value[last], unit, losses.cells[rows]):
                row = first
                while row < rows and not _same_floats(losses.cells[row], losses.cells[rows]):
                    row += 1
                rows = max(rows, row + 1)
            losses.row[step.layer.first[deck] - step.layer.first[start] + last] = row
    return rows


@helper
def _lose(
    step: Step, work: Work, lottery: Lottery, entries: int, value: int, unit: Array, loss: Array
) -> bool:
    """Fill in a row of losses, and tell whether it has any."""
    fetch(step, work)
    clear_row(loss, 0, step.span)
    any_loss = False
    for entry in range(max(1, entries)):
        own, chance = zeros(work), 1.0  # it may give up where a seen card could be named
        if entries:
            own, chance = signed(lottery.guess[entry]), lottery.share[entry] / lottery.among[entry]
        if not same_rows(step, work, value, own):
            any_loss = True
            for lane in range(0, step.span, VECTOR):
                gap = _gap(step, work.q, value * work.pitch + lane, own * work.pitch + lane, unit)
                store(loss, lane, load(loss, lane) + gap * chance)
    return any_loss


@helper
def _gap(step: Step, q: Array, best: int, own: int, unit: Array) -> Any:
    """One count less another, subtracted exactly and only then rounded."""
    gap, borrow = splat(unit, 0), splat(q, 0)
    for limb in range(len(unit)):
        digit = load(q, best + limb * step.span) - load(q, own + limb * step.span) - borrow
        gap += as_floats(digit & (1 << step.bits) - 1) * unit[limb]
        borrow = digit >> 63
    return gap


@helper
def _same_floats(one: Array, other: Array) -> bool:
    same = (1 << VECTOR) - 1
    for lane in range(0, len(one), VECTOR):
        same &= true_bits(load(one, lane) == load(other, lane))
    return same == (1 << VECTOR) - 1
