"""Rules that call random or change their game are caught, and rules that only keep notes are not."""

import random
from dataclasses import dataclass

import pytest

from solver import Deal, Decision, Draw, End, Gain, GameError, solve


class Walk:
    """Counts up to `last`, by a die or by a card. `pay` gives what is gained at each number."""

    def __init__(self, pay, deals, last=3):
        self.pay, self.deals, self.last = pay, deals, last
        self.calls, self.seen = 0, set()
        self.deck = {"a": last, "b": last} if deals else None

    def start(self):
        return 0

    def step(self, at):
        self.calls += 1
        if at == self.last:
            return End(0)
        then = Gain(self.pay(self, at), at + 1)
        return Deal(lambda card: then) if self.deals else Draw({"a": (1, then), "b": (1, then)})


def first_visit(game, at):
    new = at not in game.seen
    game.seen.add(at)
    return int(new)


LOTS = random.Random()
UNSTEADY = {
    "random": lambda game, at: random.randint(0, 1),
    "its own generator": lambda game, at: LOTS.randint(0, 1),
    "a count": lambda game, at: game.calls,
    "a memory": first_visit,
    "what comes later": lambda game, at: game.seen.add(at) or int(at == 1 and 2 in game.seen),
}
engines = pytest.mark.parametrize("deals", [False, True], ids=["general", "deck"])


@pytest.fixture(autouse=True)
def seeded():
    random.seed(1)
    LOTS.seed(1)


@engines
@pytest.mark.parametrize("cause", UNSTEADY)
def test_an_answer_that_changes_is_refused(cause, deals):
    with pytest.raises(GameError, match=r"^Walk, at \d: step gave two different answers.*call random"):
        solve(Walk(UNSTEADY[cause], deals))


@engines
def test_a_rare_call_to_random_in_one_state_of_many_is_found(deals):
    game = Walk(lambda game, at: int(at == 83 and random.random() < 0.02), deals, last=100)
    with pytest.raises(GameError, match="at 83: step gave two different answers"):
        solve(game)


@engines
def test_a_random_start_is_refused(deals):
    game = Walk(lambda game, at: 1, deals)
    game.start = lambda: random.randint(0, 1)
    with pytest.raises(GameError, match="start gave two different answers"):
        solve(game)


def test_rules_may_not_take_cards_from_the_deck():
    class Taking:
        def __init__(self):
            self.deck = {"a": 500, "b": 500}

        def start(self):
            return 0

        def step(self, at):
            return Deal(self.take)

        def take(self, card):
            self.deck[card] -= 1
            return End(1)

    with pytest.raises(GameError, match="changed its deck"):
        solve(Taking())


@engines
def test_counts_caches_and_harmless_lots_are_allowed(deals):
    def pay(game, at):
        game.seen.add(at)
        return sum(random.sample([1, 2], 2))

    assert solve(Walk(pay, deals)).value == 9


def test_states_that_equal_only_themselves_are_allowed():
    @dataclass(eq=False)
    class Box:
        inside: object

    class Boxed:
        def start(self):
            return 0, None

        def step(self, at):
            moves = [("a", (1, Box(object()))), ("b", (2, lambda: 0)), ("c", (3, float("nan")))]
            return End(at[0]) if at[0] else Decision(dict(random.sample(moves, 3)))

    assert solve(Boxed()).value == 3
