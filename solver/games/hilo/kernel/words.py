"""Decks as words, and the automaton that numbers them without listing them.

Only the order of ranks matters, so a deck is a word with a digit for each rank that is not spent: how many
of its cards are gone. A threshold strategy also needs a marker where its lower ranks end. A node of the
automaton is what the rest of a word must satisfy, and a word's number is how many words come before it.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

DEAD, END = 0, 1


class Rest(NamedTuple):
    """What is asked of the rest of a word."""

    cards: int
    ranks: int  # at most, before the marker if it is still to come
    upper: int  # the most ranks after the marker, or -1 if it is not to come
    whole: int  # at least this many ranks have no card gone


class Words:
    def __init__(self, ranks: int, suits: int, sizes: Iterable[int], touched: int, low: int | None) -> None:
        """Decks of these sizes, short of cards in at most `touched` ranks; any marker after `low` ranks."""
        sizes, upper = list(sizes), -1 if low is None else ranks - low
        self.suits, self.marker = suits, min(suits, ranks * suits - min(sizes) + 1)
        tops = [self._rest(n, ranks if low is None else low, upper, ranks - touched) for n in sizes]
        self.number: dict[Rest | None, int] = {None: DEAD, Rest(0, 0, -1, 0): END}
        self.count, self.following = [0, 1], [[DEAD] * (self.marker + 1)] * 2
        seen, queue = {*self.number, *tops}, [top for top in set(tops) - self.number.keys() if top]
        for rest in queue:
            new = [after for after in set(self._following(rest)) - seen if after]
            seen.update(new)
            queue += new
        for rest in sorted(queue, key=lambda rest: (rest.cards, rest.upper)):
            following = [self.number[after] for after in self._following(rest)]
            count = sum(self.count[node] for node in following)
            self.number[rest] = len(self.count) if count else DEAD
            self.count.append(count)
            self.following.append(following)
        self.root = {n: self.number[top] for n, top in zip(sizes, tops, strict=True)}

    def decks(self, unseen: int) -> int:
        return self.count[self.root[unseen]]

    def word(self, unseen: int, number: int) -> list[int]:
        node, word = self.root[unseen], []
        while node != END:
            digit = 0
            while number >= (count := self.count[self.following[node][digit]]):
                number, digit = number - count, digit + 1
            node = self.following[node][digit]
            word.append(digit)
        return word

    def _following(self, rest: Rest) -> Iterator[Rest | None]:
        for gone in range(self.marker):
            yield self._rest(
                rest.cards - self.suits + gone, rest.ranks - 1, rest.upper, rest.whole - (not gone)
            )
        yield self._rest(rest.cards, rest.upper, -1, rest.whole)

    def _rest(self, cards: int, ranks: int, upper: int, whole: int) -> Rest | None:
        if ranks < 0 or not max(whole, 0) * self.suits <= cards <= (ranks + max(upper, 0)) * self.suits:
            return None
        return Rest(cards, min(ranks, cards), upper, max(whole, 0))
