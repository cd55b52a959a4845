"""Lanes: all that a state holds besides its cards. The kernels are told only which lane leads to which."""

from collections.abc import Iterable
from typing import NamedTuple

from solver.games.hilo.rules import HigherLower

RIGHT, WRONG, TIE, SWAP = OUTCOMES = range(4)  # of a card turned
BEST, COUNTING, THRESHOLD, RANDOM, LARGER_SIDE = range(5)  # how the calls are played
PLENTY = -1  # in place of the calls made, once the deck must run out first and no swap is to come


class Lane(NamedTuple):
    calls: int
    lives: int
    offer: bool  # whether the player may swap before calling


class Lead(NamedTuple):
    """What follows a card."""

    lane: Lane | None = None  # None ends the game
    pays: bool = False
    right: bool = False
    calls: int = 0
    ending: str = ""


def lane_of(game: HigherLower, unseen: int, lane: Lane, merge: bool) -> Lane:
    """Drop lives that cannot be lost, and with `merge`, a count of calls that cannot matter."""
    calls = lane.calls
    to_go = unseen if calls == PLENTY else min(game.last_call - calls, unseen)
    if merge and to_go == unseen and not any(calls + 1 < call <= calls + unseen for call in game.swap_before):
        calls = PLENTY
    return Lane(calls, min(lane.lives, to_go + 1), lane.offer)


def lead(game: HigherLower, unseen: int, lane: Lane, outcome: int, merge: bool) -> Lead:
    if lane.offer != (outcome == SWAP) or (outcome == TIE and game.suits == 1):
        return Lead()
    counts = outcome != SWAP and (outcome, game.ties) != (TIE, "push")
    right = outcome == RIGHT or (outcome, game.ties) == (TIE, "win")
    calls = lane.calls + (counts and lane.calls != PLENTY)
    lives = lane.lives - (counts and not right and game.goal == "win")
    scores = right and game.goal == "score"
    if not lives:
        return Lead(None, False, right, calls, "tie" if outcome == TIE else "wrong call")
    if calls == game.last_call or unseen == 1:
        return Lead(None, scores or game.goal == "win", right, calls, "win")
    following = Lane(calls, lives, counts and calls + 1 in game.swap_before)
    return Lead(lane_of(game, unseen - 1, following, merge), scores, right, calls)


def reachable(
    game: HigherLower, starts: Iterable[tuple[int, Lane]], least: int, merge: bool
) -> dict[int, list[Lane]]:
    """By unseen cards, from the most down to `least`: the lanes that follow from some (unseen, lane)."""
    given, layers = set(starts), dict[int, list[Lane]]()
    unseen, lowest, lanes = max(given)[0], min(given)[0], set[Lane]()
    while unseen >= least and (lanes or unseen >= lowest):
        lanes |= {lane_of(game, n, lane, merge) for n, lane in given if n == unseen}
        layers[unseen] = sorted(lanes | {lane._replace(offer=False) for lane in lanes})
        leads = (lead(game, unseen, lane, outcome, merge) for lane in layers[unseen] for outcome in OUTCOMES)
        lanes, unseen = {each.lane for each in leads if each.lane}, unseen - 1
    return layers
