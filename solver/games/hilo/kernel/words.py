"""The automaton that numbers the words of each layer without listing them.

A node is what the rest of a word must satisfy, and a word's number is how many words come before it.

With many suits there are many digits, so nodes share their work. From digit 1 up to the marker, a node's row
is that of the node with one card fewer, slid along by one digit.
"""

from array import array
from collections.abc import Iterable, Sequence
from typing import NamedTuple

DEAD, END = 0, 1  # the nodes with no word, and with only the empty word


class Rest(NamedTuple):
    """What is asked of the rest of a word."""

    cards: int
    ranks: int  # at most, before the next marker
    markers: int
    whole: int  # at least this many ranks have no card gone


EMPTY = Rest(0, 0, 0, 0)


class Words:
    def __init__(self, bands: Sequence[int], suits: int, sizes: Iterable[int], touched: int) -> None:
        """Decks of these sizes, short of cards in at most `touched` ranks. `bands` are numbers of ranks."""
        sizes, ranks, markers = list(sizes), sum(bands), len(bands) - 1
        self.bands, self.suits = bands, suits
        self.marker = min(suits, ranks * suits - min(sizes) + 1)  # the digit after the last that is needed
        self._ranks_after = [sum(bands[len(bands) - count :]) for count in range(len(bands))]  # by markers
        tops = [self._rest(cards, bands[0], markers, ranks - touched) for cards in sizes]
        self._number: dict[Rest | None, int] = {None: DEAD, EMPTY: END}
        self._rows: dict[Rest, int] = {}  # as `_number`, but a node with no word keeps its own row
        self.count = [0, 1]  # [node]: its words
        self.following = [array("I", [DEAD]) * (self.marker + 1)] * 2  # [node][digit]
        for rest in sorted(self._explore(tops), key=lambda rest: (rest.cards, rest.markers, rest)):
            self._add(rest)
        self.root = {cards: self._number[top] for cards, top in zip(sizes, tops, strict=True)}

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

    def _explore(self, tops: Iterable[Rest | None]) -> set[Rest]:
        found = {top for top in tops if top} - {EMPTY}
        waiting = list(found)
        for rest in waiting:
            slides = rest._replace(cards=rest.cards + 1) in found and self.marker > 2
            for digit in (0, 1, self.marker) if slides else range(self.marker + 1):
                if (after := self._after(rest, digit)) and after != EMPTY and after not in found:
                    found.add(after)
                    waiting.append(after)
        return found

    def _add(self, rest: Rest) -> None:
        """All that follows it must have a number already."""
        fewer = self._rows.get(rest._replace(cards=rest.cards - 1))
        if fewer and self.marker > 2:
            known = self.following[fewer]
            new = [self._number[self._after(rest, digit)] for digit in (0, self.marker - 1, self.marker)]
            following = array("I", new[:1]) + known[2:-1] + array("I", new[1:])
            count = self.count[fewer] - self._total([*known[:2], known[-1]]) + self._total(new)
        else:
            digits = range(self.marker + 1)
            following = array("I", [self._number[self._after(rest, digit)] for digit in digits])
            count = self._total(following)
        self._rows[rest] = len(self.count)
        self._number[rest] = len(self.count) if count else DEAD
        self.count.append(count)
        self.following.append(following)

    def _total(self, nodes: Iterable[int]) -> int:
        return sum(self.count[node] for node in nodes)

    def _after(self, rest: Rest, digit: int) -> Rest | None:
        cards, ranks, markers, whole = rest
        if digit == self.marker:
            return self._rest(cards, self.bands[-markers], markers - 1, whole) if markers else None
        return self._rest(cards - self.suits + digit, ranks - 1, markers, whole if digit else whole - 1)

    def _rest(self, cards: int, ranks: int, markers: int, whole: int) -> Rest | None:
        whole = max(whole, 0)
        if ranks < 0 or not whole * self.suits <= cards <= (ranks + self._ranks_after[markers]) * self.suits:
            return None
        return Rest(cards, min(ranks, cards), markers, whole)
