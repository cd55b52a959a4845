"""The compiled dealer for higher or lower. It shuffles real cards, and shares no rule with the solver."""

from typing import NamedTuple

import numpy as np

from montecarlo.dealers.logs import Log
from montecarlo.dealers.rng import Stream, apart, below
from solver.games.hilo import strategies
from solver.games.hilo.kernel.policy_arrays import (
    ACES,
    CALL,
    CHOOSE,
    HIGH,
    LOW,
    OFFER,
    Leans,
    lean_at,
    leans_of,
)
from solver.games.hilo.rules import HigherLower
from solver.model.strategy import Chooser
from solver.native.compiled import Array, helper, kernel
from solver.questions.policy import Policy

RANDOM, THRESHOLD, COUNTING = range(3)
WIN, WRONG_CALL, TIE = range(3)


class Rules(NamedTuple):
    last_call: int
    aces: int
    offers: Array  # at each number of calls made, whether a swap is offered
    ties_win: bool
    ties_push: bool
    lives: int
    misses_cost: bool
    discards_stay_out: bool
    showing_stays_out: bool


class Player(NamedTuple):
    style: int
    swaps: Array  # for each first card
    aces_high: Array  # for each card, under a threshold strategy
    low_ranks: int  # on which a threshold strategy calls higher


class Pack(NamedTuple):
    cards: Array  # ranks from 1, with those that are out of the deck first
    ranks: int
    suits: int
    scratch: Array


def player_for(game: HigherLower, choose: Chooser | None) -> Player | None:
    """The compiled form of a strategy, if it has one. Optimal play comes from `policy_for`."""
    cards, never = np.arange(game.ranks + 1), np.zeros(game.ranks + 1, np.bool_)
    if type(choose) is strategies.Threshold and not choose.coin:
        low_ranks = game.ranks // 2 if choose.low is None else choose.low
        return Player(
            THRESHOLD, np.isin(cards, [*choose.swap]), np.isin(cards, [*choose.aces_high]), low_ranks
        )
    if choose is strategies.counting:
        return Player(COUNTING, np.append(False, _middling(game)), never, 0)
    return Player(RANDOM, never, never, 0) if choose is None or choose is strategies.random else None


def _middling(game: HigherLower) -> Array:
    """For each first card, whether fewer unseen cards lie nearer to the midpoint than lie further."""
    heights = np.arange(1, game.ranks + 1)
    heights[0] += game.ranks * (game.aces == "high")
    ends = np.sort(heights[1:] if game.aces == "choose" else heights)
    lowest, highest = np.full(game.ranks, ends[0]), np.full(game.ranks, ends[-1])
    spent = game.suits == 1 and game.replace != "all"  # the first card is the last of its rank
    if spent and len(ends) == 1:
        return np.zeros(2, np.bool_)  # an ace is further out than the 2, and a 2 leaves no midpoint
    if spent:
        lowest, highest = lowest + (heights == lowest), highest - (heights == highest)
    twice_midpoint = lowest + highest
    own, ordered = abs(2 * heights - twice_midpoint), 2 * np.sort(heights)
    nearer = ordered.searchsorted(twice_midpoint + own) - ordered.searchsorted(twice_midpoint - own, "right")
    further = (
        ordered.searchsorted(twice_midpoint - own)
        + game.ranks
        - ordered.searchsorted(twice_midpoint + own, "right")
    )
    return np.asarray(np.maximum(0, nearer) < further)


def policy_for(game: HigherLower, policy: Policy) -> Leans | None:
    """None if the game cannot be lost: then every move ties, and a coin is optimal."""
    return leans_of(policy, game) if game.lives <= game.last_call else None


def deal(
    game: HigherLower, player: Player, best: Leans | None, stream: Stream, games: int, weights: Array
) -> Log:
    """Play some games. If `weights` has room for them, draw only surviving cards and fill it in."""
    offers = np.zeros(game.last_call + 1, np.bool_)
    offers[[call - 1 for call in game.swap_before if call <= game.last_call]] = True
    rules = Rules(
        last_call=game.last_call,
        aces={"low": LOW, "high": HIGH, "choose": CHOOSE}[game.aces],
        offers=offers,
        ties_win=game.ties == "win",
        ties_push=game.ties == "push",
        lives=min(game.lives, game.last_call + 1),
        misses_cost=game.goal == "win",
        discards_stay_out=game.replace == "none",
        showing_stays_out=game.replace != "all",
    )
    cards = apart(np.repeat(np.arange(1, game.ranks + 1), game.suits))
    pack = Pack(cards, game.ranks, game.suits, apart(np.zeros(2 * game.ranks + 2, np.int64)))
    log = np.empty((7, games), np.int32)
    _deal(rules, player, best, pack, stream, log, weights)
    return log


@kernel
def _deal(
    rules: Rules, player: Player, best: Leans | None, pack: Pack, stream: Stream, log: Log, weights: Array
) -> None:
    cards, weighted = pack.cards, len(weights) > 0
    for game in range(log.shape[1]):
        showing, out = _turn(rules, cards, below(stream, len(cards)), 0)
        first = after_swap = showing
        aces, lives, offered = rules.aces, rules.lives, rules.offers[0]
        calls = right_calls = swaps = 0
        ending, weight = WIN, 1.0
        while calls < rules.last_call and out < len(cards):
            if offered and not _former(player, best, pack, stream, OFFER, out, showing, aces, calls, lives):
                showing, out = _turn(rules, cards, out + below(stream, len(cards) - out), out)
                after_swap = after_swap if calls else showing
                swaps += 1
                if out == len(cards):
                    break
            if aces == CHOOSE:
                high = _former(player, best, pack, stream, ACES, out, showing, aces, calls, lives)
                aces = HIGH if high else LOW
            up = _former(player, best, pack, stream, CALL, out, showing, aces, calls, lives)
            left = len(cards) - out
            place = out + below(stream, left)
            if weighted and lives == 1:
                lower, higher = _sides(pack, out, aces, showing)
                level = (left - lower - higher) * (rules.ties_win | rules.ties_push)
                survivors = (higher if up else lower) + level
                weight *= survivors / left
                while survivors and not _survives(rules, pack, aces, showing, up, cards[place]):
                    place = out + below(stream, left)
            called_on, offered = showing, False
            showing, out = _turn(rules, cards, place, out)
            if rules.ties_push and showing == called_on:
                continue
            right = _survives(rules, pack, aces, called_on, up, showing)
            calls += 1
            right_calls += right
            lives -= rules.misses_cost & (not right)
            offered = rules.offers[np.uint64(calls)]
            if lives == 0:
                ending = WRONG_CALL + (showing == called_on)
                break
        declared = 0 if aces == LOW else 1 if aces == HIGH else 2
        log[0, game], log[1, game], log[2, game], log[3, game] = ending, calls, first, after_swap
        log[4, game], log[5, game], log[6, game] = declared, right_calls, swaps
        if weighted:
            weights[game] = weight


@helper
def _turn(rules: Rules, cards: Array, place: int, out: int) -> tuple[int, int]:
    """One step of a Fisher-Yates shuffle. Returns the card, and how many are now out of the deck."""
    card, front = cards[np.uint64(place)], np.uint64(out * rules.discards_stay_out)
    cards[np.uint64(place)] = cards[front]
    cards[front] = card
    return card, out + 1 if rules.discards_stay_out else int(rules.showing_stays_out)


@helper
def _height(pack: Pack, aces: int, rank: int) -> int:
    return rank + pack.ranks * ((rank == 1) & (aces == HIGH))


@helper
def _survives(rules: Rules, pack: Pack, aces: int, showing: int, higher: bool, card: int) -> bool:
    rise = _height(pack, aces, card) - _height(pack, aces, showing)
    return (rise * (2 * higher - 1) > 0) | ((rise == 0) & (rules.ties_win | rules.ties_push))


@helper
def _sides(pack: Pack, out: int, aces: int, showing: int) -> tuple[int, int]:
    """The unseen cards below the one showing, and above it. Undeclared aces are on neither side."""
    own, lowest = _height(pack, aces, showing), 1 if aces == LOW else 2
    lower, higher = pack.suits * max(0, own - lowest), pack.suits * (pack.ranks + (aces == HIGH) - own)
    for place in range(out):
        height = _height(pack, aces, pack.cards[place])
        lower -= (height < own) & (height >= lowest)
        higher -= height > own
    return lower, higher


@helper
def _surplus(pack: Pack, out: int, aces: int, showing: int, enough: int) -> int:
    """The unseen cards above less those below. From `enough` up in size, only its sign is right."""
    lower, higher = _sides(pack, 0, aces, showing)
    if abs(higher - lower) < enough + out:  # else the cards that are out cannot matter
        lower, higher = _sides(pack, out, aces, showing)
    return higher - lower


@helper
def _former(
    player: Player, best: Leans | None, pack: Pack, stream: Stream, decision: int, out: int, showing: int,
    aces: int, calls: int, lives: int,
) -> bool:  # fmt: skip
    """Whether the move is keep, aces high or higher."""
    if best is None:  # settled when compiling, so other strategies do not carry the policy
        lean = _lean(player, pack, out, decision, showing, aces, calls)
    else:
        margin = best.margin[np.uint64(out)]
        lean = _surplus(pack, out, aces, showing, margin) if decision == CALL else 0
        if decision != CALL or abs(lean) < margin:  # seldom, and finding the deck is slow
            lean = lean_at(best, decision, pack.cards[:out], showing, aces, calls, lives, pack.scratch)
    return lean > 0 if lean else below(stream, 2) == 0


@helper
def _lean(player: Player, pack: Pack, out: int, decision: int, showing: int, aces: int, calls: int) -> int:
    """Positive for keep, aces high or higher; negative for the other move; 0 for a fair coin."""
    if player.style == RANDOM:
        return 0
    if decision == OFFER:
        return -1 if calls == 0 and player.swaps[showing] else 1
    if player.style == COUNTING:
        return _surplus(pack, out, aces, showing, 1)
    if decision == ACES:
        return 1 if player.aces_high[showing] else -1
    return 2 * (player.low_ranks - _height(pack, aces, showing) + (aces == HIGH)) + 1
