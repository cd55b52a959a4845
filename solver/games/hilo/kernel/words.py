"""The automaton that numbers the words of each layer without listing them.

A node is what the rest of a word must satisfy, and a word's number is how many words come before it.
"""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

DEAD, END = 0, 1  # the nodes with no word, and with only the empty word


class Rest(NamedTuple):
    """What is asked of the rest of a word."""

    cards: int
    ranks: int  # at most, before the next marker
    markers: int
    whole: int  # at least this many ranks have no card gone


class Words:
    def __init__(self, bands: Sequence[int], suits: int, sizes: Iterable[int], touched: int) -> None:
        """Decks of these sizes, short of cards in at most `touched` ranks. `bands` are numbers of ranks."""
        sizes, ranks, markers = list(sizes), sum(bands), len(bands) - 1
        self.bands, self.suits = bands, suits
        self.marker = min(suits, ranks * suits - min(sizes) + 1)  # the digit after the last that is needed
        self._ranks_after = [sum(bands[len(bands) - count :]) for count in range(len(bands))]  # by markers
        tops = [self._rest(cards, bands[0], markers, ranks - touched) for cards in sizes]
        number: dict[Rest | None, int] = {None: DEAD, Rest(0, 0, 0, 0): END}
        self.count = [0, 1]  # [node]: its words
        self.following = [[DEAD] * (self.marker + 1)] * 2  # [node][digit]
        graph = self._explore({top for top in tops if top and top not in number})
        for rest in sorted(graph.keys() - number.keys(), key=lambda rest: (rest.cards, rest.markers, rest)):
            following = [number[after] for after in graph[rest]]
            count = sum(self.count[node] for node in following)
            number[rest] = len(self.count) if count else DEAD
            self.count.append(count)
            self.following.append(following)
        self.root = {cards: number[top] for cards, top in zip(sizes, tops, strict=True)}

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

    def _explore(self, tops: set[Rest]) -> dict[Rest, list[Rest | None]]:
        graph, waiting = {}, tops
        while waiting:
            rest = waiting.pop()
            graph[rest] = list(self._following(rest))
            waiting.update(after for after in graph[rest] if after and after not in graph)
        return graph

    def _following(self, rest: Rest) -> Iterator[Rest | None]:
        """What is asked after each digit, the marker last."""
        cards, ranks, markers, whole = rest
        yield self._rest(cards - self.suits, ranks - 1, markers, whole - 1)
        for gone in range(1, self.marker):
            yield self._rest(cards - self.suits + gone, ranks - 1, markers, whole)
        yield self._rest(cards, self.bands[-markers], markers - 1, whole) if markers else None

    def _rest(self, cards: int, ranks: int, markers: int, whole: int) -> Rest | None:
        whole = max(whole, 0)
        if ranks < 0 or not whole * self.suits <= cards <= (ranks + self._ranks_after[markers]) * self.suits:
            return None
        return Rest(cards, min(ranks, cards), markers, whole)
