"""Replaying Yakelin without listing every guess and card at each turn. `Replayer` is its readable twin."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property

from montecarlo.checking.histories.dealing import Source, Turned
from montecarlo.checking.histories.replay import Replayed, Replayer
from solver.base.errors import HistoryError
from solver.games.yakelin import strategies
from solver.games.yakelin.rules import Yakelin
from solver.model.steps import End
from solver.model.strategy import Strategy

Lines = list[set[int]]  # the unseen ranks of each suit, or the unseen suits of each rank; 0 is no line
WIN, EMPTY_TABLE, NO_LEGAL_GUESS = End(1, "win"), End(0, "empty table"), End(0, "no legal guess")


class YakelinReplayer(Replayer[Yakelin]):
    @staticmethod
    def knows(strategy: Strategy) -> bool:
        plain = strategies.random, strategies.suit_first, strategies.rank_first
        return strategy.choose in plain or type(strategy.choose) is strategies.Scored

    def replay(self, histories: Iterable[Sequence[str]], judge_moves: bool = True) -> list[Replayed]:
        return [self._replay(words, judge_moves) for words in histories]

    def _replay(self, words: Sequence[str], judge_moves: bool) -> Replayed:
        game, known, source = self.game, self._cards, self._source
        in_suit, in_rank = ([line.copy() for line in lines] for lines in self._whole)
        table, left = game.table, game.cards
        no_suit = no_rank = 0  # those that are barred
        step, strays_at = 0, None
        cards: list[Turned] = []
        while table:
            barred = len(in_suit[no_suit]) + len(in_rank[no_rank]) - (no_rank in in_suit[no_suit])
            if step == len(words):
                return _ended(NO_LEGAL_GUESS if barred == left else None, step, strays_at, cards)
            guess, rank, suit = known.get(words[step]) or self._read(words[step])
            is_unseen = rank in in_suit[suit]
            if not guess or suit == no_suit or rank == no_rank or not (is_unseen or game.guess_seen):
                return _ended(None, step, strays_at, cards)
            if judge_moves and strays_at is None:
                is_made = is_unseen and self._makes(in_suit, in_rank, suit, rank, no_suit, no_rank)
                strays_at = None if is_made else step
            step += 1
            if step == len(words):
                return _ended(None, step, strays_at, cards)
            card, card_rank, card_suit = known.get(words[step]) or self._read(words[step])
            if card_rank not in in_suit[card_suit]:
                return _ended(None, step, strays_at, cards)
            step += 1
            cards.append((card, guess, source))
            if card == guess:
                return _ended(WIN if step == len(words) else None, step, strays_at, cards)
            in_suit[card_suit].remove(card_rank)
            in_rank[card_rank].remove(card_suit)
            reward = game.suit_reward if card_suit == suit else game.rank_reward if card_rank == rank else 0
            table = min(table + reward, left, game.table if game.capped else left) - 1
            left -= 1
            if not game.allow_repeat:
                no_suit, no_rank = suit, rank
        return _ended(EMPTY_TABLE if step == len(words) else None, step, strays_at, cards)

    def _makes(
        self, in_suit: Lines, in_rank: Lines, suit: int, rank: int, no_suit: int, no_rank: int
    ) -> bool:
        """Whether the strategy ever names this legal, unseen card."""
        choose = self.strategy.choose
        if choose is strategies.random:
            return True
        if choose is strategies.suit_first:
            return _is_fullest(in_suit, in_rank, suit, rank, no_suit, no_rank)
        if choose is strategies.rank_first:
            return _is_fullest(in_rank, in_suit, rank, suit, no_rank, no_suit)
        own = self._scores[len(in_suit[suit])][len(in_rank[rank])]
        for other_suit, ranks in enumerate(in_suit):
            scores = self._scores[len(ranks)]
            if other_suit != no_suit and max(scores) > own:
                for other in ranks:
                    if scores[len(in_rank[other])] > own and other != no_rank:
                        return False
        return True

    def _read(self, word: str) -> tuple[str, int, int]:
        with suppress(HistoryError):
            self._cards[word] = self._cards[self.game.read(word)]
        return self._cards.get(word, ("", 0, 0))

    @cached_property
    def _cards(self) -> dict[str, tuple[str, int, int]]:
        """By the word for a card: its name, rank and suit."""
        return {str(card): (str(card), *card) for card in sorted(self.game.deck)}

    @cached_property
    def _source(self) -> Source:
        return Source({name: 1 for name, _, _ in self._cards.values()}, is_deck=True)

    @cached_property
    def _whole(self) -> tuple[Lines, Lines]:
        ranks, suits = range(1, self.game.ranks + 1), range(1, self.game.suits + 1)
        return [set(), *(set(ranks) for _ in suits)], [set(), *(set(suits) for _ in ranks)]

    @cached_property
    def _scores(self) -> list[list[int]]:
        assert isinstance(self.strategy.choose, strategies.Scored)
        return self.strategy.choose.table(self.game)


def _ended(end: End | None, step: int, strays_at: int | None, cards: list[Turned]) -> Replayed:
    return Replayed(end, None if end else step, strays_at, cards)


def _is_fullest(rows: Lines, columns: Lines, row: int, column: int, no_row: int, no_column: int) -> bool:
    """Whether no row has more legal cards than this one, and no legal card of it has a fuller column."""
    own = len(rows[row]) - (no_column in rows[row])
    for other, cells in enumerate(rows):
        if len(cells) - (no_column in cells) > own and other != no_row:
            return False
    own = len(columns[column]) - (no_row in columns[column])
    for other in rows[row]:
        if len(columns[other]) - (no_row in columns[other]) > own and other != no_column:
            return False
    return True
