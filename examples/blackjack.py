"""One-deck blackjack from the deal, with hit, stand and double, and no splits. The payoff is the profit.

    nextcard policy examples/blackjack.py:Blackjack  # full-deck

The dealer shows one card, draws the rest after the player, and stands on every 17. A natural pays 3 to 2, and
beats any other 21. A hand is its total with aces as 1, whether it has an ace, and its cards, up to three.
"""

from dataclasses import dataclass
from fractions import Fraction

from solver import Deal, Decision, End, pack

NO_CARDS, NATURAL = (0, False, 0), 21.5  # a natural scores just over 21


def plus(hand, card):
    return hand[0] + min(card.rank, 10), hand[1] or card.rank == 1, min(hand[2] + 1, 3)


def score(hand):
    total = hand[0] + 10 if hand[1] and hand[0] <= 11 else hand[0]
    return NATURAL if (total, hand[2]) == (21, 2) else total


@dataclass(frozen=True)
class Blackjack:
    deck = pack()

    def start(self):
        return Deal(lambda card: (NO_CARDS, plus(NO_CARDS, card), 0))

    def step(self, at):
        player, dealer, stake = at  # the stake is 0 until the player stands or doubles
        if player[0] > 21:
            return End(-max(stake, 1), "bust")
        if not stake:
            hit, double = (Deal(lambda card, bet=bet: (plus(player, card), dealer, bet)) for bet in (0, 2))
            moves = {"stand": (player, dealer, 1), "hit": hit}
            return hit if player[2] < 2 else Decision(moves if player[2] > 2 else moves | {"double": double})
        if score(dealer) < 17:
            return Deal(lambda card: (player, plus(dealer, card), stake))
        if dealer[0] > 21 or score(player) > score(dealer):
            return End(Fraction(3, 2) if score(player) == NATURAL else stake, "won")
        return End(0, "push") if score(player) == score(dealer) else End(-stake, "lost")

    def describe(self, at):
        kind, cards = "soft" if score(at[0]) > at[0][0] else "hard", "two" if at[0][2] == 2 else "more"
        return f"{kind} {int(score(at[0]))} in {cards} cards, against {int(score(at[1]))}"
