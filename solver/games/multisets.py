"""Counting decks whose kinds of card can change places."""


def multisets(kinds: int, most: int, length: int) -> list[int]:
    """For 0 to `length` − 1 cards gone, the decks that lack at most `most` cards of each kind.

    These are the coefficients of a Gaussian binomial, which is the same with `kinds` and `most` exchanged.
    """
    fewer, more = sorted((kinds, most))
    ways = [1] + [0] * (length - 1)
    for i in range(1, fewer + 1):
        for gone in reversed(range(more + i, length)):  # times 1 − x^(more + i)
            ways[gone] -= ways[gone - more - i]
        for gone in range(i, length):  # over 1 − x^i
            ways[gone] += ways[gone - i]
    return ways
