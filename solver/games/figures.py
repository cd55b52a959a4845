"""The figures of the games that have statistics of their own."""

from solver.base.charts import Panel, bars, lines
from solver.games.hilo.stats import HigherLowerStats
from solver.games.yakelin.stats import YakelinStats
from solver.model.result import panels_of
from solver.questions.figures import payoffs


@panels_of.register(HigherLowerStats)
def by_starting_card(stats: HigherLowerStats) -> list[Panel]:
    cards, x = stats.starting_cards, "Starting card"
    whole = payoffs(stats.payoff) if stats.payoff else []
    if stats.game.keeps_score:
        return [bars("Mean right calls", x, {c.card: float(c.right_calls) for c in cards}, "linear"), *whole]
    if whole:
        return [bars("Chance to win", x, {c.card: float(c.win) for c in cards}), *whole]
    return [
        bars("Chance to win", x, {c.card: float(c.win) for c in cards}),
        bars("Mean rounds survived", x, {c.card: float(c.mean_survived) for c in cards}, "linear"),
        bars("Chance to lose on a tie", x, {c.card: float(c.tie) for c in cards}),
    ]


@panels_of.register(YakelinStats)
def lengths(stats: YakelinStats) -> list[Panel]:
    series = {
        "all games": {length.cards: float(length.chance) for length in stats.lengths},
        "given a win": {length.cards: float(length.chance_given_win) for length in stats.lengths},
    }
    return [lines("Length of the game", "Cards turned", series)]
