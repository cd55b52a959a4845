"""The rules under which Yakelin has a closed form (docs/formulas.md).

Naming any unseen card wins a turn with chance 1/n, where n are unseen. A game that is sure to last t turns,
unless it is won, is therefore lost with chance (1 − 1/N)(1 − 1/(N − 1)) ... = 1 − t/N, whatever the strategy.
"""

from solver.base.errors import NoFormulaError
from solver.games.yakelin.rules import Yakelin
from solver.model.derivation import Derivation, symbol


def in_either(game: Yakelin, variable: str) -> Derivation:
    import sympy

    table, other = game.table, game.ranks if variable == "suits" else game.suits
    start = -(-table // other)
    # In a deck of one rank every miss earns the rank's reward, and likewise in a deck of one suit.
    line_reward = game.rank_reward if variable == "suits" else game.suit_reward
    if other == 1 and not game.allow_repeat:
        return Derivation((1 / symbol(variable),), start, "No second guess is legal, so there is one turn.")
    if other == 1 and line_reward and not (game.capped and table == 1):
        return Derivation((sympy.Integer(1),), start, "Every miss earns a card, so the last card is named.")
    proof = "The table never gains a card, and turn by turn an unseen card is named with chance 1/n."
    if other == 1:
        return Derivation((table / symbol(variable),), start, proof)
    if (game.suit_reward or game.rank_reward) and not (game.capped and table == 1):
        raise NoFormulaError(
            "no formula is known for yakelin with rewards, where the game grows with the deck; "
            "try --suit-reward 0 --rank-reward 0"
        )
    form = table / (symbol("ranks") * symbol("suits"))
    if game.allow_repeat or table == 1:
        return Derivation((form,), start, proof, f"r*s >= {table}")
    # Of the (r − 1)(s − 1) cards that may follow a guess, at most table − 1 have been seen.
    return Derivation((form,), 1 - (-table // (other - 1)), proof, f"(r - 1)*(s - 1) >= {table}")
