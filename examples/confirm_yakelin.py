"""Yakelin's best chance to win, from the standard library alone: a check that needs no trust in nextcard.

    python examples/confirm_yakelin.py 4 6    # suits and ranks

It prints the exact chance for each size of table, as `nextcard solve yakelin` does. A deck is a grid with a
row for each rank and a column for each suit, and 1 where the card is unseen. Renaming ranks or suits changes
nothing, so the card that the player names is always moved to the top left.
"""

import sys
from fractions import Fraction
from functools import cache
from itertools import permutations
from math import factorial

SUIT_REWARD, RANK_REWARD = 1, 2


def unseen(deck):
    return [(rank, suit) for rank, row in enumerate(deck) for suit, card in enumerate(row) if card]


def without(deck, rank, suit):
    row = deck[rank]
    return (*deck[:rank], (*row[:suit], 0, *row[suit + 1 :]), *deck[rank + 1 :])


def naming(deck, rank, suit):
    """The deck with this card moved to the top left."""
    rows = [(row[suit], *row[:suit], *row[suit + 1 :]) for row in deck]
    return tidied((rows.pop(rank), *sorted(rows)))


@cache
def tidied(deck):
    """One deck for all that differ only in the order of the other suits and ranks."""
    named_suit, *others = zip(*deck, strict=True)
    reordered = (list(zip(named_suit, *order, strict=True)) for order in permutations(others))
    return min((rows[0], *sorted(rows[1:])) for rows in reordered)


@cache
def wins(deck):
    """With the top left card named: for each size of table, the orders of the unseen cards that win."""
    cards = unseen(deck)
    count = len(cards)
    total = [0] + [factorial(count - 1)] * count  # the named card comes first
    for rank, suit in cards[1:]:  # or another does
        left = without(deck, rank, suit)
        guesses = [wins(naming(left, r, s)) for r, s in unseen(left) if r != 0 and s != 0]  # no repeats
        if guesses:
            best = [max(options) for options in zip(*guesses, strict=True)]
            reward = SUIT_REWARD if suit == 0 else RANK_REWARD if rank == 0 else 0
            for table in range(1, count + 1):
                total[table] += best[min(table + reward, count) - 1]
    return total


def chances(suits, ranks):
    """By the size of the table. Every first guess is as good as any other."""
    orders = wins(((1,) * suits,) * ranks)
    return {table: Fraction(orders[table], factorial(suits * ranks)) for table in range(1, len(orders))}


if __name__ == "__main__":
    if len(sys.argv) != 3 or not all(size.isdecimal() and int(size) for size in sys.argv[1:]):
        sys.exit("give the numbers of suits and ranks, such as 4 6")
    for table, chance in chances(*map(int, sys.argv[1:])).items():
        print(f"{table:3}  {float(chance):.10f}  {chance}")
