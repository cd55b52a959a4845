"""`states` for higher or lower."""

from itertools import chain, repeat

from solver.games.hilo import counts
from solver.games.hilo.rules import HigherLower
from solver.questions.states import BOUND, REACHABLE, Count, StateCounts, counted, product


def state_counts(game: HigherLower) -> StateCounts | None:
    """None where the generating functions do not know the rules: the states must then be listed."""
    if game.jokers or game.same or game.ties == "higher":
        return None
    rounds = counts.states_by_round(game)
    kind = REACHABLE if counts.all_reachable(game) else BOUND
    total = counts.total(rounds)
    stages = [
        Count("deals", _deals(game), BOUND, "orders of the cards that one game can turn"),
        Count("positions", total.positions, kind, "deck and card showing, with a call due"),
        Count("squeezed", total.squeezed, kind, "spent ranks squeezed out"),
        Count("mirrored", total.mirrored, kind, "mirror images merged"),
        Count("non_degenerate", total.non_degenerate, kind, "of those, with cards both above and below"),
    ]
    layers = [{"round": call, **each._asdict()} for call, each in enumerate(rounds, 1)]
    return counted(game, stages, layers, "generating functions")


def _deals(game: HigherLower) -> int | None:
    cards, turned = game.cards, game.most_turned
    if turned is None:
        return None
    if game.replace == "none":
        return product(range(cards, cards - turned, -1))
    return product(chain([cards], repeat(cards - (game.replace == "previous"), turned - 1)))
