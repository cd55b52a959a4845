"""The figures of higher or lower, from its `stats`."""

from collections import defaultdict
from collections.abc import Mapping
from functools import cached_property
from typing import ClassVar

from montecarlo.checking.games.general import Chances, Figures, GivenCard
from montecarlo.checking.samples import Given
from solver.engine.route import route_for
from solver.games.hilo.rules import HigherLower
from solver.games.hilo.stats import HigherLowerStats, Outcomes
from solver.model.cards import rank_name, read_card
from solver.model.positions import following, start_of


class HigherLowerFigures(Figures[HigherLower]):
    endings: ClassVar = {"win": "wins end", "wrong call": "wrong calls end", "tie": "ties end"}
    counts = ("final_round", "streak")
    cards = ("first_card", "card_after_swap")
    chosen = ("aces",)
    mistakable: ClassVar = {"rounds": "final_round", "lives": "ignore"}

    def ignores(self, rule: str) -> bool:
        return rule == "same" and self.strategy.named and self.strategy.name not in ("optimal", "card")

    def first_cards(self) -> Chances:
        """Jokers are set aside."""
        return {rank_name(rank): 1 / self.game.ranks for rank in range(1, self.game.ranks + 1)}

    def card(self, word: str) -> str:
        return rank_name(read_card(word, self.game.ranks)[0])

    def by_card(self, column: str) -> Mapping[str, GivenCard] | None:
        if self._stats is None:
            return None if self.game.jokers else super().by_card(column)
        if column == "card_after_swap" and self.strategy.optimal and self._swap_ties():
            return None
        return {
            card: GivenCard(float(each.chance), each.win if self.game.goal == "win" else each.right_calls)
            for card, each in self._cards(column).items()
        }

    def chances(self, figure: str, given: Given | None) -> Chances | None:
        game, stats = self.game, self._stats
        if figure == "streak" and game.goal != "win":
            figure = "payoff"
        if stats is None or figure == "payoff":
            return None if given and game.jokers else super().chances(figure, given)
        if game.goal == "score":
            return None
        each = self._cards(given.column)[given.card] if given else stats.overall
        if figure == "ending":
            return {"win": float(each.win), "wrong call": float(each.wrong_call), "tie": float(each.tie)}
        if figure == "streak":
            return dict(enumerate(map(float, each.survived))) if game.lives == 1 else None
        if not given:
            return {
                row.round: float(row.win) + float(row.wrong_call) + float(row.tie) for row in stats.rounds
            }
        if any(float(row.win) for row in stats.rounds[:-1]):  # the deck may run out
            return None
        rounds = defaultdict[int, float](float)
        for survived, chance in enumerate(each.survived):
            rounds[min(survived + 1, game.last_call)] += float(chance)
        return rounds

    def _cards(self, column: str) -> dict[str, Outcomes]:
        assert self._stats
        cards = self._stats.first_cards if column == "first_card" else self._stats.starting_cards
        return {each.card: each for each in cards}

    def _swap_ties(self) -> bool:
        """Whether keeping some first card is worth just what swapping it is."""
        if 1 not in self.game.swap_before:
            return False
        if self.game.jokers:  # it may, after any number of them
            return True
        self.engine.value()  # in one sweep
        offers = [at for at in following(self.game, start_of(self.game)).values() if at.phase == "offer"]
        return any(len(self.engine.best(at)) > 1 for at in offers)

    @cached_property
    def _stats(self) -> HigherLowerStats | None:
        if self.game.prizes:
            return None
        stats = route_for(self.game).stats(self.game, self.strategy, self.settings)
        return stats if isinstance(stats, HigherLowerStats) else None
