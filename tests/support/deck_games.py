"""Seeded random games on the deck protocol, and a brute force that plays them on every real shuffle."""

from collections import Counter, defaultdict
from fractions import Fraction
from itertools import permutations
from random import Random

from solver import Deal, Decision, Draw, End, Gain, Shuffle

AMOUNTS = (0, 0, 1, 1, 2, -1, Fraction(1, 2), Fraction(-7, 3))


class RandomTable:
    """States are numbers. Only a card can lead back to an earlier one, so the deck ends every loop."""

    def __init__(self, seed, shuffles=False, size=1):
        random = Random(seed)
        self.minimise = random.random() < 0.3
        self.deck = {card: random.choice((1, 1, 2)) for card in "abcd"[: random.randint(2, 4)]}
        while sum(self.deck.values()) > 6:
            self.deck.popitem()
        last, gains = random.randint(5, 10), random.random() < 0.5
        alike = {card: random.choice(list(self.deck)) for card in self.deck}

        def end():
            return End(random.choice(AMOUNTS) * size, random.choice("xy"))

        def onward(state, loops=False):
            if state == last or random.random() < 0.15:
                return end()
            then = random.randint(0 if loops and not shuffles else state + 1, min(last, state + 3))
            if shuffles and random.random() < 0.15:
                return Shuffle(then)
            return Gain(random.choice(AMOUNTS) * size, then) if gains and random.random() < 0.3 else then

        def deal(state):
            row = {card: onward(state, random.random() < 0.2) for card in self.deck}
            same = alike if random.random() < 0.6 else {card: card for card in self.deck}
            return Deal(lambda card: row[same[card]], empty=onward(state))

        def step(state):
            kind = random.random()
            if kind < 0.4 or not state:
                return deal(state)
            if kind < 0.55:
                return Draw({side: (random.randint(1, 3), onward(state)) for side in "pqr"})
            moves = {move: random.choice((deal, onward))(state) for move in "uvw"[: random.randint(1, 3)]}
            return Decision(moves | {"twin": moves["u"]} if random.random() < 0.3 else moves)

        self.steps = [*map(step, range(last)), end()]

    def start(self):
        return 0

    def step(self, state):
        return self.steps[state]


class Naming:
    """Name a card. Its kinds can change places, unless a `flaw` pays one of them otherwise at one turn.

    With `memory`, the card just turned may not be named, and the move is made in two steps.
    """

    def __init__(self, seed, flaw=False):
        random = Random(seed)
        self.deck = dict(zip("abcd", random.choice([(2, 2, 2), (1, 2, 3), (2, 1, 1, 2)]), strict=False))
        self.minimise, self.memory = random.random() < 0.3, random.random() < 0.5
        self.rounds = random.choice((3, 5, 6, None))
        self.flaw = flaw and (random.randint(0, 2), random.choice("abc"), random.choice("abc"))

    def start(self):
        return 0, None, None

    def step(self, state):
        turn, barred, leaning = state
        if turn == self.rounds:
            return End(0, "done")
        names = [name for name in self.deck if name != barred]
        if self.memory and not leaning and turn == 1:
            return Decision({f"not-{name}": (turn, None, name) for name in names})

        def guess(name):
            def after(card):
                pay = (card == name) + ((turn, name, card) == self.flaw)
                later = turn + 1 if self.rounds or turn < 3 else turn
                return Gain(pay, (later, card if self.memory and turn % 2 == 0 else None, None))

            return Deal(after, empty=End(0, "empty"))

        return Decision({name: guess(name) for name in names if name != leaning})


def random_strategy(seed):
    """It has no memory, and breaks whatever symmetry the game has."""

    def choose(game, state):
        random, moves = Random(f"{seed} {state}"), list(game.step(state).moves)
        return {move: random.choice((0, 0, 1, 2)) for move in moves} | {random.choice(moves): 1}

    return choose


def brute(game, strategy=None):
    """The chance of each (how, whole payoff, draws, decisions). Optimal play picks evenly among ties."""
    cards = [card for card, copies in game.deck.items() for _ in range(copies)]
    shuffles = frozenset(permutations(cards))
    steps = (Deal, Decision, Draw, End, Gain, Shuffle)
    known = {}

    def mixed(parts, draws=0, decisions=0):
        found, total = Counter(), sum(weight for weight, _ in parts)
        for weight, part in parts:
            for (how, payoff, drawn, decided), chance in part.items() if weight else ():
                found[how, payoff, drawn + draws, decided + decisions] += chance * Fraction(weight, total)
        return found

    def play(at, orders):
        if isinstance(at, steps):
            return take(None, at, orders)
        if (at, orders) not in known:
            known[at, orders] = take(at, game.step(at), orders)
        return known[at, orders]

    def take(state, step, orders):
        match step:
            case End(payoff, how):
                return {(how, payoff, 0, 0): Fraction(1)}
            case Gain(amount, then):
                return {(how, pay + amount, *rest): p for (how, pay, *rest), p in play(then, orders).items()}
            case Shuffle(then):
                return play(then, shuffles)
            case Draw(sides):
                return mixed([(weight, play(then, orders)) for weight, then in sides.values()], draws=1)
            case Deal(_, empty) if () in orders:
                return play(empty, orders)
            case Deal(then):
                rests = defaultdict(set)
                for top, *rest in orders:
                    rests[top].add(tuple(rest))
                return mixed([(len(r), play(then(top), frozenset(r))) for top, r in rests.items()], draws=1)
        if strategy:
            weights = strategy(game, state).items()
            return mixed([(weight, play(step.moves[move], orders)) for move, weight in weights], decisions=1)
        parts = [play(then, orders) for then in step.moves.values()]
        best = (min if getattr(game, "minimise", False) else max)(map(mean, parts))
        return mixed([(mean(part) == best, part) for part in parts], decisions=1)

    return play(game.start(), shuffles)


def mean(chances, place=1):
    return sum(outcome[place] * chance for outcome, chance in chances.items())
