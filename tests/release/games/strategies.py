"""Strategies of your own.

nextcard solve hilo --rounds 3 --strategy examples/strategies.py:swap_the_middle,optimal
nextcard solve yakelin --strategy examples/strategies.py:ranks_count_double
"""

from solver import scored, symmetric


@symmetric
def swap_the_middle(game, at):
    """Swap a 6, 7 or 8, take aces low, and call the larger side, by a coin if they are level."""
    if at.phase == "offer":
        return "swap" if at.calls == 0 and at.showing in (6, 7, 8) else "keep"
    if at.phase == "aces":
        return "aces-low"
    return {"higher": int(at.above >= at.below), "lower": int(at.below >= at.above)}


@scored
def ranks_count_double(in_suit, in_rank):
    """Like greedy, but with twice its weight on the rank."""
    return in_suit + 4 * in_rank
