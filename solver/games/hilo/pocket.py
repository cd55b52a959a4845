"""The best strategy that needs no memory: which first cards to swap, the aces by card, and a threshold.

For each threshold, one solve values every opening. Given the aces for each card, the best swaps follow.
The aces are then found by branch and bound, where a card still undecided may have the better of both.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

from solver.base.number import Number
from solver.base.settings import Settings
from solver.engine.route import route_for
from solver.games.hilo.rules import HigherLower, Position
from solver.games.hilo.strategies import Threshold
from solver.model.cards import rank_name
from solver.model.positions import following
from solver.model.result import listed
from solver.model.strategy import Strategy

Opening = list[tuple[Fraction, Position]]  # a lottery of starting positions
Worth = list[tuple[int, Fraction, Fraction]]  # starting card; chance × value with aces low, and high


@dataclass(frozen=True)
class Pocket:
    value: Number
    swap: tuple[str, ...]  # the first cards to swap
    aces_high: tuple[str, ...]  # the starting cards on which to take aces high
    higher_on: int  # call higher on this many of the lowest ranks

    def strategy(self, game: HigherLower) -> Strategy:
        swap, high = (
            frozenset(rank for rank in range(1, game.ranks + 1) if rank_name(rank) in cards)
            for cards in (self.swap, self.aces_high)
        )
        return Strategy("pocket", Threshold(self.higher_on, swap, high))

    def words(self, game: HigherLower) -> Iterator[str]:
        if game.swap_before:
            yield (
                f"Swap a first card of {listed(self.swap, 20)}, and no other." if self.swap else "Never swap."
            )
        if game.aces == "choose":
            yield (
                f"Take aces high on {listed(self.aces_high, 20)}, else low."
                if self.aces_high
                else "Take aces low."
            )
        ways = [way for way in ("low", "high") if game.aces in (way, "choose")][: 1 + bool(self.aces_high)]
        cards = [rank_name((self.higher_on - (way == "low")) % game.ranks + 1) for way in ways]
        if self.higher_on in (0, game.ranks):
            yield f"Always call {'higher' if self.higher_on else 'lower'}."
        else:
            with_high = f" ({cards[1]} with aces high)" if len(cards) > 1 else ""
            yield f"Call higher on {cards[0]}{with_high} or less, else lower."


def best_pocket(game: HigherLower, settings: Settings) -> Pocket:
    deal = _lottery(game, game.start())
    offers = [at.phase == "offer" for _, at in deal]
    kept = [
        [(p, following(game, at)["keep"] if offer else at)]
        for (p, at), offer in zip(deal, offers, strict=True)
    ]
    swapped = [
        [(p * q, after) for q, after in _lottery(game, following(game, at)["swap"])] if offer else keep
        for (p, at), offer, keep in zip(deal, offers, kept, strict=True)
    ]
    thresholds = sorted(
        range(game.ranks + 1), key=lambda low: abs(2 * low - game.ranks)
    )  # ties go to the middle
    found = (
        _best_for(game, low, kept + swapped, settings.part(i, len(thresholds)))
        for i, low in enumerate(thresholds)
    )
    return max(found, key=lambda pocket: pocket.value)


def _best_for(game: HigherLower, low: int, openings: list[Opening], settings: Settings) -> Pocket:
    """`openings` are what keeping each first card leads to, and then what swapping it does."""
    starts, ways = [at for opening in openings for _, at in opening], ("aces-low", "aces-high")
    ready = [following(game, at)[way] if at.phase == "aces" else at for at in starts for way in ways]
    values = iter(route_for(game).engine(game, Strategy("pocket", Threshold(low)), settings).values(ready))
    worths = [[(at.showing, p * next(values), p * next(values)) for p, at in opening] for opening in openings]
    high = _best_aces(worths, game.ranks)
    totals = [_total(worth, high) for worth in worths]
    swap = [rank + 1 for rank in range(game.ranks) if totals[game.ranks + rank] > totals[rank]]
    aces_high = tuple(rank_name(rank) for rank in sorted(high) if high[rank])
    return Pocket(Number.exact(_value(worths, high)), tuple(map(rank_name, swap)), aces_high, low)


def _best_aces(worths: list[Worth], ranks: int) -> dict[int, bool]:
    gains = [(rank, high > low) for worth in worths for rank, low, high in worth if high != low]
    likes = {rank: set[bool]() for rank in range(1, ranks + 1)}
    for rank, high in gains:
        likes[rank].add(high)
    best, most = {}, Fraction(-1)
    stack = [{rank: True in like for rank, like in likes.items() if len(like) < 2}]
    while stack:
        aces = stack.pop()
        if (value := _value(worths, aces)) <= most:
            continue
        if open_rank := next((rank for rank in likes if rank not in aces), None):
            stack += [aces | {open_rank: high} for high in (True, False)]
        else:
            best, most = aces, value
    return best


def _value(worths: list[Worth], high: dict[int, bool]) -> Fraction:
    totals = [_total(worth, high) for worth in worths]
    return sum(map(max, totals, totals[len(totals) // 2 :]), Fraction())


def _total(worth: Worth, high: dict[int, bool]) -> Fraction:
    return sum((ways[high[rank]] if rank in high else max(ways) for rank, *ways in worth), Fraction())


def _lottery(game: HigherLower, at: Position) -> Opening:
    return [(Fraction(at.unseen[to.showing - 1], sum(at.unseen)), to) for to in following(game, at).values()]
