"""The compiled dealer for Yakelin. It shuffles real cards, and shares no rule with the solver."""

from collections.abc import Iterable
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from montecarlo.dealers.logs import Log
from montecarlo.dealers.rng import Stream, apart, below
from solver.games.yakelin import strategies
from solver.games.yakelin.kernel.policy_arrays import Guesses, best_guesses, guesses_of
from solver.games.yakelin.rules import Yakelin
from solver.model.strategy import Chooser
from solver.native.compiled import Array, helper, kernel
from solver.questions.policy import Policy

Ints = NDArray[np.int64]
Grid = NDArray[np.uint8]
RANDOM, SUIT_FIRST, RANK_FIRST, SCORED = range(4)
WIN, EMPTY_TABLE, NO_LEGAL_GUESS = range(3)
NONE = -1  # no card, suit or rank


class Rules(NamedTuple):
    table: int
    suit_reward: int
    rank_reward: int
    cap: int
    allow_repeat: bool


class Player(NamedTuple):
    style: int
    scores: Ints  # at [unseen in the suit, unseen in the rank], from 1


class Pack(NamedTuple):
    """A card is suit × ranks + rank, all from 0."""

    cards: Ints  # those already turned come first
    suit_of: Ints
    rank_of: Ints
    unseen: Grid  # at [suit, rank]
    in_suit: Ints
    in_rank: Ints
    best: Ints  # the choices that tie
    scratch: Ints


def player_for(game: Yakelin, choose: Chooser | None) -> Player | None:
    """The compiled form of a strategy, if it has one. Optimal play comes from `policy_for`."""
    if type(choose) is strategies.Scored:
        return Player(SCORED, np.array(choose.table(game), np.int64))
    styles = (
        (RANDOM, None),
        (RANDOM, strategies.random),
        (SUIT_FIRST, strategies.suit_first),
        (RANK_FIRST, strategies.rank_first),
    )
    return next(
        (Player(style, np.zeros((0, 0), np.int64)) for style, known in styles if choose is known), None
    )


def policy_for(game: Yakelin, policy: Policy) -> Guesses:
    return guesses_of(game, policy.settings)


def deal(
    game: Yakelin, player: Player, best: Guesses | None, stream: Stream, games: int, weights: Array
) -> Log:
    """Play some games. If `weights` has room for them, never turn the card named, but add up its chances."""
    size = game.cards
    rewards = min(game.suit_reward, size), min(game.rank_reward, size)
    rules = Rules(game.table, *rewards, game.table if game.capped else size, game.allow_repeat)
    pack = Pack(
        cards=np.arange(size),
        suit_of=np.arange(size) // game.ranks,
        rank_of=np.arange(size) % game.ranks,
        unseen=np.ones((game.suits, game.ranks), np.uint8),
        in_suit=np.full(game.suits, game.ranks),
        in_rank=np.full(game.ranks, game.suits),
        best=np.zeros(size, np.int64),
        scratch=np.zeros(size + 256, np.int64),
    )
    log = np.empty((5, games), np.int32)
    _deal(rules, player, best, Pack._make(map(apart, cast(Iterable[Array], pack))), stream, log, weights)
    return log


@kernel
def _deal(
    rules: Rules, player: Player, best: Guesses | None, pack: Pack, stream: Stream, log: Log, weights: Array
) -> None:
    """Face-down cards are alike, so each is drawn from the shuffle only as it is turned."""
    cards, suit_of, rank_of, weighted = pack.cards, pack.suit_of, pack.rank_of, len(weights) > 0
    for game in range(log.shape[1]):
        table, guess, ending = rules.table, NONE, EMPTY_TABLE
        turned = suit_hits = rank_hits = pictures = 0
        alive, won = 1.0, 0.0
        while table:
            if best is None:  # settled when compiling, so other strategies do not carry the policy
                guess = _guess(rules, player, pack, stream, turned, guess)
            else:
                ties = best_guesses(best, pack.unseen, table, guess, pack.best, pack.scratch)
                guess = pack.best[below(stream, ties)] if ties else NONE
            if guess == NONE:
                ending = NO_LEGAL_GUESS
                break
            left = len(cards) - turned
            place = turned + below(stream, left)
            if weighted and pack.unseen[suit_of[guess], rank_of[guess]]:
                won, alive = won + alive / left, alive - alive / left
                while left > 1 and cards[place] == guess:
                    place = turned + below(stream, left)
            card = cards[place]
            cards[place], cards[turned] = cards[turned], card
            _count(pack, card, -1)
            turned += 1
            pictures += (rank_of[card] >= 10) & (rank_of[card] <= 12)
            if card == guess:
                ending = WIN
                break
            suit_hit, rank_hit = suit_of[card] == suit_of[guess], rank_of[card] == rank_of[guess]
            suit_hits += suit_hit
            rank_hits += rank_hit
            table = (
                min(table + suit_hit * rules.suit_reward + rank_hit * rules.rank_reward, left, rules.cap) - 1
            )
        for place in range(turned):
            _count(pack, cards[place], 1)
        log[0, game], log[1, game], log[2, game] = ending, turned, suit_hits
        log[3, game], log[4, game] = rank_hits, pictures
        if weighted:
            weights[game] = won


@helper
def _count(pack: Pack, card: int, change: int) -> None:
    suit, rank = pack.suit_of[card], pack.rank_of[card]
    pack.unseen[suit, rank] = change > 0
    pack.in_suit[suit] += change
    pack.in_rank[rank] += change


@helper
def _guess(rules: Rules, player: Player, pack: Pack, stream: Stream, turned: int, last: int) -> int:
    left, ranks = len(pack.cards) - turned, len(pack.in_rank)
    suit = rank = NONE  # those that are barred
    if last != NONE and not rules.allow_repeat:
        suit, rank = pack.suit_of[last], pack.rank_of[last]
        if left == pack.in_suit[suit] + pack.in_rank[rank] - np.int64(pack.unseen[suit, rank]):
            return NONE
    if player.style == SUIT_FIRST:
        suit, rank = _in_two_steps(stream, pack.best, pack.unseen, pack.in_suit, pack.in_rank, suit, rank)
    elif player.style == RANK_FIRST:
        rank, suit = _in_two_steps(stream, pack.best, pack.unseen.T, pack.in_rank, pack.in_suit, rank, suit)
    elif player.style == SCORED:
        return _top_scorer(player.scores, pack, stream, suit, rank)
    else:
        while True:
            card: int = pack.cards[turned + below(stream, left)]
            if (pack.suit_of[card] != suit) & (pack.rank_of[card] != rank):
                return card
    return suit * ranks + rank


@helper
def _in_two_steps(
    stream: Stream, best: Ints, unseen: Grid, in_row: Ints, in_column: Ints, no_row: int, no_column: int
) -> tuple[int, int]:
    """A row with the most legal cards, then in it a card whose column has the most."""
    top, ties = 1, 0
    for row in range(len(in_row)):
        legal = in_row[row] - (no_column != NONE and unseen[row, no_column] > 0)
        top, ties = _enter(best, top, ties, row, legal * (row != no_row))
    row = best[below(stream, ties)]
    top, ties = 1, 0
    for column in range(len(in_column)):
        legal = in_column[column] - (no_row != NONE and unseen[no_row, column] > 0)
        top, ties = _enter(best, top, ties, column, legal * (column != no_column) * (unseen[row, column] > 0))
    return row, best[below(stream, ties)]


@helper
def _top_scorer(scores: Ints, pack: Pack, stream: Stream, no_suit: int, no_rank: int) -> int:
    top, ties, ranks = 1, 0, len(pack.in_rank)
    for suit in range(len(pack.in_suit)):
        if suit == no_suit:
            continue
        score, unseen, most = scores[pack.in_suit[suit]], pack.unseen[suit], 0
        for rank in range(ranks):
            most = max(most, score[np.uint64(pack.in_rank[rank])] * ((unseen[rank] > 0) & (rank != no_rank)))
        if most >= top:
            top, ties = most, ties * (most == top)
            for rank in range(ranks):
                pack.best[np.uint64(ties)] = suit * ranks + rank
                ties += (score[np.uint64(pack.in_rank[rank])] == top) & (unseen[rank] > 0) & (rank != no_rank)
    return int(pack.best[below(stream, ties)])


@helper
def _enter(best: Ints, top: int, ties: int, choice: int, score: int) -> tuple[int, int]:
    """Keep in `best` the choices with the top score so far. It has no branch to mispredict."""
    ties *= score <= top
    best[np.uint64(ties)] = choice
    return max(top, score), ties + (score >= top)
