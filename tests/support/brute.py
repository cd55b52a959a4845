"""Both games by recursion over real cards, written from the rule book. Nothing is shared with the solver."""

from fractions import Fraction
from functools import cache


def mean(values):
    values = list(values)
    return sum(values, Fraction()) / len(values)


def pick(lean, first, second):
    return first if lean > 0 else second if lean < 0 else (first + second) / 2


class BruteHigherLower:
    """A card is (rank, suit). `out` holds the cards that cannot come next."""

    def __init__(self, game, strategy="optimal"):
        self.game, self.strategy = game, strategy
        self.deck = frozenset((rank, suit) for rank in range(1, game.ranks + 1) for suit in range(game.suits))
        self.rounds = len(self.deck) - 1 if game.rounds == "all" else game.rounds
        self.offer, self.declare, self.call = cache(self.offer), cache(self.declare), cache(self.call)

    def value(self):
        game = self.game
        return mean(self.offer(self.take(frozenset(), c), c[0], game.aces, 1, game.lives) for c in self.deck)

    def take(self, out, card):
        return {"none": out | {card}, "previous": frozenset([card]), "all": frozenset()}[self.game.replace]

    def height(self, rank, aces):
        return self.game.ranks + 1 if rank == 1 and aces == "high" else rank

    def offer(self, out, showing, aces, number, lives):
        if number > self.rounds or out == self.deck or number not in self.game.swap_before:
            return self.declare(out, showing, aces, number, lives)
        keep, swap = self.keep_or_swap(out, showing, aces, number, lives)
        lean = {"optimal": keep - swap, "random": 0}.get(self.strategy, 1)
        if self.strategy == "counting" and number == 1:
            heights = [self.height(rank, aces) for rank, _ in self.deck - out]
            if ends := [height for height in heights if height != 1 or aces != "choose"]:
                middle = Fraction(min(ends) + max(ends), 2)
                own, others = abs(self.height(showing, aces) - middle), [abs(h - middle) for h in heights]
                lean = -1 if sum(d < own for d in others) < sum(d > own for d in others) else 1
        return pick(lean, keep, swap)

    def keep_or_swap(self, out, showing, *rest):
        swap = mean(self.declare(self.take(out, card), card[0], *rest) for card in self.deck - out)
        return self.declare(out, showing, *rest), swap

    def declare(self, out, showing, aces, number, lives):
        if number > self.rounds or out == self.deck:
            return Fraction(self.game.goal == "win")
        if aces != "choose":
            return self.call(out, showing, aces, number, lives)
        high, low = (self.call(out, showing, way, number, lives) for way in ("high", "low"))
        surplus = sum((rank > showing) - (rank < showing) for rank, _ in self.deck - out if rank != 1)
        return pick(
            {"optimal": high - low, "random": 0, "simple": -1, "counting": surplus}[self.strategy], high, low
        )

    def call(self, out, showing, aces, number, lives):
        higher, lower = self.higher_or_lower(out, showing, aces, number, lives)
        own, heights = self.height(showing, aces), [self.height(rank, aces) for rank, _ in self.deck - out]
        middle = Fraction(self.game.ranks + 1, 2) + (aces == "high")
        surplus = sum((height > own) - (height < own) for height in heights)
        leans = {
            "optimal": higher - lower,
            "random": 0,
            "simple": 1 if own < middle else -1,
            "counting": surplus,
        }
        return pick(leans[self.strategy], higher, lower)

    def higher_or_lower(self, out, *rest):
        return [mean(self.turn(way, card, out, *rest) for card in self.deck - out) for way in (1, -1)]

    def turn(self, way, card, out, showing, aces, number, lives):
        game, out = self.game, self.take(out, card)
        rise = self.height(card[0], aces) - self.height(showing, aces)
        if rise == 0 and game.ties == "push":
            return self.declare(out, card[0], aces, number, lives)
        right = rise * way > 0 or (rise == 0 and game.ties == "win")
        if game.goal == "score":
            return right + self.offer(out, card[0], aces, number + 1, lives)
        lives -= not right
        return self.offer(out, card[0], aces, number + 1, lives) if lives else 0


class BruteYakelin:
    """A card is (rank, suit), both from 1."""

    def __init__(self, game, strategy="optimal"):
        self.game, self.strategy = game, strategy
        self.deck = frozenset((r, s) for r in range(1, game.ranks + 1) for s in range(1, game.suits + 1))
        self.choose, self.guess = cache(self.choose), cache(self.guess)

    def value(self):
        return self.choose(self.deck, self.game.table, None)

    def legal(self, unseen, last):
        cards = self.deck if self.game.guess_seen and self.strategy == "optimal" else unseen
        return [
            c for c in cards if self.game.allow_repeat or not last or (c[0] != last[0] and c[1] != last[1])
        ]

    def choose(self, unseen, table, last):
        if not table or not (legal := self.legal(unseen, last)):
            return Fraction()
        q = {card: self.guess(unseen, table, card) for card in legal}

        def alike(cards, card, field):
            return [other for other in cards if other[field] == card[field]]

        def most(cards, score):
            return [card for card in cards if score(card) == max(map(score, cards))]

        def reward(card):
            in_suit, in_rank = len(alike(unseen, card, 1)), len(alike(unseen, card, 0))
            return self.game.suit_reward * in_suit + self.game.rank_reward * in_rank

        if self.strategy in ("suit-first", "rank-first"):
            first = int(self.strategy == "suit-first")
            leaders = most(legal, lambda card: len(alike(legal, card, first)))  # equally many of each group
            within = (
                most(alike(legal, c, first), lambda d: len(alike(legal, d, 1 - first))) for c in leaders
            )
            return mean(mean(q[card] for card in cards) for cards in within)
        score = {"optimal": q.get, "random": lambda card: 0, "greedy": reward}[self.strategy]
        return mean(q[card] for card in most(legal, score))

    def guess(self, unseen, table, guess):
        game, total = self.game, Fraction(guess in unseen)
        for card in unseen - {guess}:
            reward = (
                game.suit_reward if card[1] == guess[1] else game.rank_reward if card[0] == guess[0] else 0
            )
            grown = table + min(reward, len(unseen) - table)
            total += self.choose(
                unseen - {card}, (min(grown, game.table) if game.capped else grown) - 1, guess
            )
        return total / len(unseen)
