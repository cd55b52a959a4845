"""The deck games of examples/, against published values and a recursion."""

import runpy
from fractions import Fraction
from functools import cache
from pathlib import Path

import pytest

from solver import pack, solve

EXAMPLES = Path(__file__).parents[4] / "examples"


def example(file, name):
    return runpy.run_path(EXAMPLES / f"{file}.py")[name]


@pytest.mark.parametrize(("packs", "edge"), [(1, Fraction(523, 16575)), (8, Fraction(30721, 1116765))])
def test_red_dog_has_its_house_edge(packs, edge):
    assert solve(example("red_dog", "RedDog")(packs)).value == -edge


def test_stopping_at_will():
    assert solve(example("stop_at_will", "StopAtWill")()).value == Fraction(41984711742427, 15997372030584)


def blackjack(copies):
    """By plain recursion on hands of real points. `copies` are those of the aces, twos and so on."""

    def points(hand):
        return sum(hand) + 10 if 1 in hand and sum(hand) <= 11 else sum(hand)

    def mean(gone, worth):
        left = {card: count - gone.count(card) for card, count in enumerate(copies, 1)}
        return Fraction(sum(count * worth(card) for card, count in left.items() if count), sum(left.values()))

    def plus(hand, card):
        return tuple(sorted((*hand, card)))

    @cache
    def stand(player, dealer):
        if points(player) > 21:
            return -1
        if points(dealer) < 17:
            return mean(player + dealer, lambda card: stand(player, plus(dealer, card)))
        mine, theirs = ((points(hand) == 21 and len(hand) == 2, points(hand)) for hand in (player, dealer))
        if points(dealer) > 21 or mine > theirs:
            return Fraction(3, 2) if mine[0] else 1
        return 0 if mine == theirs else -1

    @cache
    def best(player, dealer):
        if points(player) > 21:
            return -1
        values = [mean(player + dealer, lambda card: best(plus(player, card), dealer))]
        if len(player) >= 2:
            values.append(stand(player, dealer))
        if len(player) == 2:
            values.append(2 * mean(player + dealer, lambda card: stand(plus(player, card), dealer)))
        return max(values)

    return mean((), lambda card: best((), (card,)))


def test_blackjack_agrees_with_a_recursion():
    class OneSuit(example("blackjack", "Blackjack")):
        deck = pack(suits=1)

    assert solve(OneSuit()).value == blackjack([1] * 9 + [4])
