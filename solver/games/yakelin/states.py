"""`states` for Yakelin."""

from math import comb

from solver.base.errors import TooLargeError
from solver.games.yakelin import burnside
from solver.games.yakelin.rules import Yakelin
from solver.questions.states import BOUND, Count, StateCounts, counted, product

LAYERED_CARDS = 128  # the largest Yakelin deck that is also counted by cards unseen


def state_counts(game: Yakelin) -> StateCounts:
    suits, ranks, cards = game.suits, game.ranks, game.cards
    shorter, longer = sorted((suits, ranks))
    if longer > (limit := burnside.longest_side(shorter)):
        most = f"{shorter} × {limit:,}" if limit >= shorter else "29 × 29"
        raise TooLargeError(f"states counts yakelin on decks up to {most}, and this is {shorter} × {longer}")
    side = "ranks" if suits <= ranks else "suits"
    counts = [
        Count("deals", product(range(1, cards + 1)), BOUND, "orders of the deck"),
        Count("decks", 2**cards, BOUND, "sets of unseen cards"),
        Count("decks_sorted", comb(longer + 2**shorter - 1, longer), BOUND, f"up to renaming {side}"),
        Count("decks_up_to_symmetry", burnside.decks(suits, ranks), BOUND, "up to renaming suits and ranks"),
        Count(
            "guess_classes", burnside.guesses(suits, ranks, game.guess_seen), BOUND, "such a deck and a guess"
        ),
    ]
    layers = []
    if cards <= LAYERED_CARDS:
        decks = burnside.decks_by_layer(suits, ranks)
        guesses = burnside.guesses_by_layer(suits, ranks, game.guess_seen)
        lasts = decks if game.allow_repeat else burnside.guesses_by_layer(suits, ranks, guess_seen=True)
        layers = [
            {
                "cards_unseen": unseen,
                "decks_up_to_symmetry": decks[unseen],
                "guess_classes": guesses[unseen],
                "positions": lasts[unseen] * len(_tables(game, unseen)),
            }
            for unseen in range(cards, -1, -1)
        ]
        positions = sum(layer["positions"] for layer in layers)
        counts.append(Count("positions", positions, BOUND, "such a deck, the table and the last guess"))
    return counted(game, counts, layers, "Burnside's lemma")


def _tables(game: Yakelin, unseen: int) -> range:
    """Bounds on the table when a guess is due: a turn takes one card and adds at most the larger reward."""
    turns = game.cards - unseen
    most = min(unseen, game.table + turns * (max(game.suit_reward, game.rank_reward) - 1))
    if game.capped and turns:
        most = min(most, game.table - 1)
    return range(max(game.table - turns, 1), most + 1)
