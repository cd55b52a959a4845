"""Optimal play as flat arrays, and how compiled code that deals real cards looks up a move in them."""

from typing import NamedTuple

from solver.games.hilo.kernel.codes import CALL, HIGH, OFFER
from solver.games.hilo.kernel.decks import Automaton, Layer, locate_real
from solver.native.compiled import Array, helper


class BestSigns(NamedTuple):
    """The sign of every decision. A game with replacement has the first array, and any other the rest."""

    replaced: Array  # [decision, aces, showing, calls, lives lost]
    opening: Array  # [decision, showing, the rank discarded or 0], before the first call
    margin: Array  # [cards gone]: a side that leads by so many cards is the best call, with no need to look
    lane: Array  # [cards gone, calls, lives lost, offer]
    following: Array  # these two are the automaton's
    before: Array
    band_of: Array  # [place]: all 0
    root: Array  # [cards gone]: of the layer that these states are kept under
    cells: Array  # [cards gone]: in a row
    lanes: Array  # [cards gone]
    row_starts: Array  # [cards gone]: where that layer's part of `rows` starts, and stops
    row_stops: Array
    sign_starts: Array  # [cards gone]: where that layer's part of `signs` starts
    rows: Array  # every layer's, end to end
    signs: Array


@helper
def best_sign(
    best: BestSigns, decision: int, out: Array, suits: int, showing: int, aces: int, calls: int, lost: int,
    unseen: Array,
) -> int:  # fmt: skip
    """Positive to keep, take aces high or call higher; negative for the other move; 0 if they tie.

    `out` has the ranks, from 1, in the order that they were turned. `unseen` is scratch, a cell a rank.
    """
    gone = len(out)
    if len(best.replaced):
        return int(best.replaced[decision, aces, showing, calls, lost])
    if decision != CALL and not calls:
        return int(best.opening[decision, showing, out[0] if gone > 1 else 0])
    for rank in range(len(unseen)):
        unseen[rank] = suits
    for turned in range(gone):
        unseen[out[turned] - 1] -= 1
    automaton = Automaton(best.following, best.before, suits)
    above = Layer(best.root[gone], best.rows[best.row_starts[gone] : best.row_stops[gone]], best.cells[gone])
    cell, way = locate_real(automaton, above, best.band_of, unseen, showing, aces == HIGH)
    lane = best.lane[gone, calls, lost, int(decision == OFFER)]
    sign = int(best.signs[best.sign_starts[gone] + cell * best.lanes[gone] + lane])
    return sign * way if decision == CALL else sign
