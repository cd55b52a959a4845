"""Backward kernels that solve optimal play, and keep something of every state for later."""

from typing import NamedTuple

import numpy as np

from solver.games.yakelin.kernel.backward import Rows, Step, compare, solve_deck
from solver.games.yakelin.kernel.decks import Layer
from solver.games.yakelin.kernel.turns import GIVEN, Deck, Turn, set_shares
from solver.native.compiled import Array, helper, kernel
from solver.native.limbs import PACK
from solver.native.simd import add, shift_down, splat, store


class Rankings(NamedTuple):
    """The exact order of each deck's guesses. It changes seldom from lane to lane, so runs are kept once."""

    run: Array  # [deck, lane]
    start: Array  # [deck]
    beaten: Array  # [start + guess × the deck's runs + run]: how many guesses are strictly better


def rankings_of(layer: Layer, beaten: Array) -> Rankings:
    """Compress `beaten[slot, lane]`."""
    changed = np.ones(beaten.shape, np.bool_)
    changed[:, 1:] = beaten[:, 1:] != beaten[:, :-1]
    changed, guesses = np.logical_or.reduceat(changed, layer.first[:-1]), np.diff(layer.first)
    sizes = changed.sum(1) * guesses
    run = changed.cumsum(1, dtype=np.uint16) - np.uint16(1)
    return Rankings(run, sizes.cumsum() - sizes, beaten[changed.repeat(guesses, 0)])


@kernel
def rank_guesses(beaten: Array, step: Step, deck: Deck, sums: Array, q: Array, start: int, stop: int) -> None:
    rows = step.rows
    for index in range(start, stop):
        guesses = solve_deck(step, index, deck, sums, q)
        spare = guesses * rows.width
        for guess in range(guesses):
            for lane in range(0, rows.lanes, PACK):
                better = splat(q, 0)
                for other in range(guesses):
                    sign = compare(q, guess * rows.width + lane, other * rows.width + lane, rows)
                    better = add(better, shift_down(sign, splat(q, 63)))
                store(q, spare + lane, better)
            for lane in range(beaten.shape[1]):
                beaten[step.turn.layer.first[index] + guess, lane] = q[spare + lane]


class Losses(NamedTuple):
    judged: Turn  # the same turn, as a fixed strategy plays it
    unit: Array  # [limb]: its worth as a chance
    loss: Array  # [slot, lane]: V less the strategy's mean Q. It is 0 only if every guess made is best


@kernel
def find_losses(losses: Losses, step: Step, deck: Deck, sums: Array, q: Array, start: int, stop: int) -> None:
    rows = step.rows
    for index in range(start, stop):
        guesses = solve_deck(step, index, deck, sums, q)
        for last in range(0 if step.turn.play == GIVEN else guesses):
            slot = step.turn.layer.first[index] + last
            best, loss, made = rows.cells[rows.row[slot] * rows.width :], losses.loss[slot], False
            set_shares(losses.judged, index, deck, guesses, last)
            for guess in range(guesses):
                if deck.share[guess]:
                    share, made = deck.share[guess] / deck.among[guess], True
                    for lane in range(len(loss)):
                        own = q[guess * rows.width + lane :]
                        loss[lane] += share * _gap(best[lane:], own, 1, rows, losses.unit, step.shift.bits)
            for lane in range(0 if made else len(loss)):  # it gives up where a seen card could be named
                loss[lane] = _gap(best[lane:], q, 0, rows, losses.unit, step.shift.bits)


@helper
def _gap(best: Array, own: Array, times: int, rows: Rows, unit: Array, bits: int) -> float:
    """`best - times × own`, subtracted exactly and only then rounded."""
    gap, borrow = 0.0, 0
    for limb in range(len(unit)):
        digit = best[limb * rows.lanes] - times * own[limb * rows.lanes] + borrow
        gap, borrow = gap + (digit & (1 << bits) - 1) * unit[limb], digit >> bits
    return gap
