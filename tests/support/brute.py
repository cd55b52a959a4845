"""Every game by recursion over real cards, written from the rule book. Nothing is shared with the solver."""

from functools import cache
from itertools import product

from gmpy2 import mpq  # equal to the Fraction, and several times as fast


def mean(values):
    values = list(values)
    return sum(values, mpq()) / len(values)


def pick(sign, first, second):
    return first if sign > 0 else second if sign < 0 else (first + second) / 2


class BruteHigherLower:
    """A card is (rank, suit), and a joker has rank 0. `out` holds the cards that cannot come next."""

    def __init__(self, game, strategy="optimal"):
        self.game, self.strategy = game, strategy
        cards = [(rank, suit) for rank in range(1, game.ranks + 1) for suit in range(game.suits)]
        self.deck = frozenset(cards + [(0, number) for number in range(game.jokers)])
        self.rounds = len(self.deck) - 1 if game.rounds == "all" else game.rounds
        self.offer, self.declare, self.call = cache(self.offer), cache(self.declare), cache(self.call)

    def value(self):
        return self.new_card(self.offer, frozenset(), self.game.aces, 1, self.game.lives)

    def new_card(self, then, out, aces, number, lives):
        """The first card, or a swap. Jokers are set aside."""
        if out == self.deck:
            return self.finish(number)
        return mean(
            then(self.take(out, card), card[0], aces, number, lives)
            if card[0]
            else self.new_card(then, out | {card}, aces, number, lives)
            for card in self.deck - out
        )

    def finish(self, number):
        if self.game.prizes:
            return mpq([0, *self.game.prizes][number - 1])
        return mpq(self.game.goal == "win")

    def take(self, out, card):
        return {"none": out | {card}, "previous": frozenset([card]), "all": frozenset()}[self.game.replace]

    def height(self, rank, aces):
        return self.game.ranks + 1 if rank == 1 and aces == "high" else rank

    def heights(self, out, aces):
        return [self.height(rank, aces) for rank, _ in self.deck - out if rank]

    def offer(self, out, showing, aces, number, lives):
        if number > self.rounds or out == self.deck or number not in self.game.swap_before:
            return self.declare(out, showing, aces, number, lives)
        keep, swap = self.keep_or_swap(out, showing, aces, number, lives)
        sign = {"optimal": keep - swap, "random": 0}.get(self.strategy, 1)
        if self.strategy == "counting" and number == 1:
            heights = self.heights(out, aces)
            if ends := [height for height in heights if height != 1 or aces != "choose"]:
                middle = mpq(min(ends) + max(ends), 2)
                own, others = abs(self.height(showing, aces) - middle), [abs(h - middle) for h in heights]
                sign = -1 if sum(d < own for d in others) < sum(d > own for d in others) else 1
        return pick(sign, keep, swap)

    def keep_or_swap(self, out, showing, *rest):
        return self.declare(out, showing, *rest), self.new_card(self.declare, out, *rest)

    def declare(self, out, showing, aces, number, lives):
        if number > self.rounds or out == self.deck:
            return self.finish(number)
        if aces != "choose":
            return self.call(out, showing, aces, number, lives)
        high, low = (self.call(out, showing, way, number, lives) for way in ("high", "low"))
        surplus = sum((rank > showing) - (rank < showing) for rank, _ in self.deck - out if rank > 1)
        signs = {"optimal": high - low, "random": 0, "simple": -1, "coin": -1, "counting": surplus}
        return pick(signs[self.strategy], high, low)

    def call(self, out, showing, aces, number, lives):
        values = list(self.higher_or_lower(out, showing, aces, number, lives))
        if self.strategy == "optimal":
            if self.game.same:
                values.append(
                    mean(self.turn(0, c, out, showing, aces, number, lives) for c in self.deck - out)
                )
            if self.game.prizes and number > 1:
                values.append(self.finish(number))
            return max(values)
        own = self.height(showing, aces)
        middle = mpq(self.game.ranks + 1, 2) + (aces == "high")
        surplus = sum((height > own) - (height < own) for height in self.heights(out, aces))
        signs = {"random": 0, "simple": 1 if own < middle else -1, "coin": middle - own, "counting": surplus}
        return pick(signs[self.strategy], *values)

    def higher_or_lower(self, out, *rest):
        return [mean(self.turn(way, card, out, *rest) for card in self.deck - out) for way in (1, -1)]

    def turn(self, way, card, out, showing, aces, number, lives):
        """`way` is 1 for higher, -1 for lower and 0 for same."""
        game, out = self.game, self.take(out, card)
        rise = self.height(card[0], aces) - self.height(showing, aces)
        if card[0] == 0 or (way, rise) == (0, 0):
            right = True
        elif rise:
            right = rise * way > 0
        elif game.ties == "push":
            return self.declare(out, showing, aces, number, lives)
        else:
            right = game.ties == "win" or (game.ties == "higher" and way == 1)
        if not right and game.goal != "score":
            lives -= 1
        later = self.offer(out, card[0] or showing, aces, number + 1, lives) if lives else 0
        return later if game.goal == "win" else right + later


class BruteBus:
    """A card is (height, suit, pack), and suits 0 and 1 are red."""

    def __init__(self, game, strategy="optimal"):
        self.game, self.strategy = game, strategy
        self.deck = frozenset(product(range(game.ranks), range(4), range(game.packs)))

    def value(self):
        """A game that starts again is worth x = cost + x × the chance to miss. Newton's method finds x."""
        if self.game.goal == "win":
            return self.attempt((), None)[0]
        again = mpq(10**6)
        while True:
            total, miss = self.attempt((), again)
            if total == again:
                return again
            again = (total - miss * again) / (1 - miss)

    def attempt(self, turned, again):
        """The value, where starting again costs `again`; and the chance of a miss."""
        game = self.game
        if len(turned) == 4:
            return mpq(game.prizes[3] if game.prizes else game.goal == "win"), mpq()
        missed = (mpq() if again is None else again + (game.goal == "misses")), mpq(1)
        cards, calls = list(self.deck - set(turned)), range(4 if len(turned) == 3 else 2)
        onward = {card: self.attempt((*turned, card), again) for card in cards}
        results = []
        for call in calls:
            each = [onward[card] if self.is_right(turned, call, card) else missed for card in cards]
            results.append((mean(v for v, _ in each) + (game.goal == "cards"), mean(m for _, m in each)))
        if self.strategy == "random":
            return mean(v for v, _ in results), mean(m for _, m in results)
        if game.prizes and turned:
            results.append((mpq(game.prizes[len(turned) - 1]), mpq()))
        return max(results) if again is None else min(results)

    def is_right(self, turned, call, card):
        """Call 0 is red, higher or inside."""
        if len(turned) in (0, 3):
            return call == (card[1] if turned else card[1] // 2)
        heights = [height for height, _, _ in turned]
        if card[0] in heights:
            rule = self.game.ties if len(turned) == 1 else self.game.edges
            return rule == "win" or (rule != "lose" and call == 0)
        first = card[0] > heights[0] if len(turned) == 1 else min(heights) < card[0] < max(heights)
        return first == (call == 0)


class BruteGuess:
    """A card is (rank, suit)."""

    def __init__(self, game, strategy="optimal"):
        self.game, self.strategy, self.play = game, strategy, cache(self.play)
        self.deck = frozenset(product(range(game.ranks), range(game.suits)))

    def value(self):
        return self.play(self.deck, len(self.deck) if self.game.rounds == "all" else self.game.rounds)

    def name(self, card):
        return {"rank": card[0], "suit": card[1], "colour": card[1] % 2}[self.game.by]

    def play(self, unseen, rounds):
        goal = self.game.goal
        if not rounds:
            return mpq(goal == "none")

        def turn(named, card):
            later, right = self.play(unseen - {card}, rounds - 1), self.name(card) == named
            return (0 if right else later) if goal == "none" else right + later

        values = [mean(turn(named, card) for card in unseen) for named in set(map(self.name, self.deck))]
        return mean(values) if self.strategy == "random" else min(values) if goal == "fewest" else max(values)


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
            return mpq()
        q = {card: self.guess(unseen, table, card) for card in legal}

        def alike(cards, card, field):
            return [other for other in cards if other[field] == card[field]]

        def most(cards, score):
            top = max(map(score, cards))
            return [card for card in cards if score(card) == top]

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
        game, total = self.game, mpq(guess in unseen)
        for card in unseen - {guess}:
            reward = (
                game.suit_reward if card[1] == guess[1] else game.rank_reward if card[0] == guess[0] else 0
            )
            grown = table + min(reward, len(unseen) - table)
            total += self.choose(
                unseen - {card}, (min(grown, game.table) if game.capped else grown) - 1, guess
            )
        return total / len(unseen)
