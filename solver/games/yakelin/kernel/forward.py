"""The forward kernel: the chance of reaching each state, in floats. Children share rows, so it is serial."""

from typing import NamedTuple

from solver.games.yakelin.kernel.records import Rankings
from solver.games.yakelin.kernel.turns import (
    BEST,
    GIVEN,
    MISS,
    RANK,
    SUIT,
    Deck,
    Turn,
    legal_cards,
    list_guesses,
    list_outcomes,
    set_shares,
)
from solver.native.compiled import Array, helper, kernel
from solver.native.simd import add_row, fill_row

WIN, EMPTY_TABLE, NO_GUESS, TURNED, SUIT_HITS, RANK_HITS = range(6)  # what is tallied


class Flow(NamedTuple):
    turn: Turn
    rankings: Rankings  # for optimal play
    unseen: int
    lanes_below: Array  # [miss, suit or rank; lane]
    reach: Array  # [slot, padded lane]
    below: Array  # the same for the next layer


@kernel
def spread(flow: Flow, deck: Deck, made: Array, sent: Array, tally: Array, start: int, stop: int) -> None:
    """`made[guess, lane]` and `sent[3 × guess + outcome, lane below]` are scratch."""
    turn, width = flow.turn, flow.below.shape[1]
    for index in range(start, stop):
        guesses = list_guesses(turn, index, deck)
        _merge_twins(flow, index, deck, guesses)
        fill_row(made, 0, guesses * made.shape[1], 0)
        fill_row(sent, 0, 3 * guesses * width, 0)
        stuck = 0.0
        for last in range(guesses):
            stuck += _guess(flow, index, deck, guesses, last, made)
        tally[NO_GUESS] += stuck
        for guess in range(guesses):
            _turn_card(flow, index, deck, guesses, guess, made[guess], sent, tally)
        for outcome in range(list_outcomes(turn, index, deck, guesses)):
            target, source = deck.target[outcome] * width, deck.group[outcome] * width
            add_row(flow.below, target, sent, source, deck.ways[outcome], width)


@helper
def _merge_twins(flow: Flow, index: int, deck: Deck, guesses: int) -> None:
    """Gather in one slot the reach of those that the deck's own symmetries exchange."""
    shape, layer, width = flow.turn.shape, flow.turn.layer, flow.reach.shape[1]
    for order in range(len(shape.kind_under)):
        kind, renamed = 0, shape.kind_under[order]
        while kind < len(renamed) and layer.counts[index, kind] == layer.counts[index, renamed[kind]]:
            kind += 1
        for last in range(guesses if kind == len(renamed) else 0):
            kind_now, suit_now = renamed[deck.kind[last]], shape.suit_under[order, deck.suit[last]]
            twin = 0 if flow.turn.repeat else layer.place[index, kind_now] + shape.offset[kind_now, suit_now]
            if twin < last:
                own = (layer.first[index] + last) * width
                add_row(flow.reach, (layer.first[index] + twin) * width, flow.reach, own, 1, width)
                fill_row(flow.reach, own, width, 0)


@helper
def _guess(flow: Flow, index: int, deck: Deck, guesses: int, last: int, made: Array) -> float:
    """Share a slot's reach among the guesses that follow it. Returns the part that has none."""
    turn, reach, lanes = flow.turn, flow.reach[flow.turn.layer.first[index] + last], flow.lanes_below.shape[1]
    lane, stuck = 0, 0.0
    while lane < lanes:
        end = lanes
        if turn.play == GIVEN:
            for guess in range(guesses):
                deck.share[guess], deck.among[guess] = guess == last, 1
        elif turn.play == BEST:
            end = _share_best(flow, index, deck, guesses, last, lane)
        else:
            set_shares(turn, index, deck, guesses, last)
        any_guess = False
        for guess in range(guesses):
            if deck.share[guess]:
                share, any_guess = deck.share[guess] / deck.among[guess], True
                for k in range(lane, end):
                    made[guess, k] += share * reach[k]
        for k in range(lane, lane if any_guess else end):
            stuck += reach[k]
        lane = end
    return stuck


@helper
def _share_best(flow: Flow, index: int, deck: Deck, guesses: int, last: int, lane: int) -> int:
    """Share evenly among the best legal cards. Returns the end of the run of lanes that agree."""
    run, least, tied = flow.rankings.run[index], guesses, 0
    beaten, runs = flow.rankings.beaten[flow.rankings.start[index] + run[lane] :], run[-1] + 1
    for guess in range(guesses):
        deck.cards[guess] = legal_cards(flow.turn, index, deck, guess, last)
        least = min(least, beaten[guess * runs] if deck.cards[guess] else guesses)
    for guess in range(guesses):
        deck.share[guess] = deck.cards[guess] * (beaten[guess * runs] == least)
        tied += deck.share[guess]
    for guess in range(guesses):
        deck.among[guess] = tied
    end = lane + 1
    while end < len(run) and run[end] == run[lane]:
        end += 1
    return end


@helper
def _turn_card(
    flow: Flow, index: int, deck: Deck, guesses: int, guess: int, made: Array, sent: Array, tally: Array
) -> None:
    """Send on the chance of each single card after a guess, and tally what it does."""
    kind, suit, n = deck.kind[guess], deck.suit[guess], flow.unseen
    hit = kind >> suit & 1
    in_suit, in_rank = -hit, flow.turn.shape.size[kind] - hit
    for card in range(guesses):
        if deck.suit[card] == suit:
            in_suit += flow.turn.layer.counts[index, deck.kind[card]] * (deck.kind[card] >> suit & 1)
    total = emptied = 0.0
    for lane in range(flow.lanes_below.shape[1]):
        each = made[lane] / n
        total += each
        for outcome, cards in ((MISS, n - hit - in_suit - in_rank), (SUIT, in_suit), (RANK, in_rank)):
            if flow.lanes_below[outcome, lane] < 0:
                emptied += each * cards
            else:
                sent[3 * guess + outcome, flow.lanes_below[outcome, lane]] += each
    tally[EMPTY_TABLE] += emptied
    for what, cards in ((WIN, hit), (TURNED, n), (SUIT_HITS, in_suit), (RANK_HITS, in_rank)):
        tally[what] += total * cards
