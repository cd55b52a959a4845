"""What games should give under some claims. Each claim is solved once."""

from collections.abc import Iterable
from concurrent.futures import Executor
from dataclasses import dataclass, field
from typing import Any

from montecarlo.checking.games.choice import figures_for
from montecarlo.checking.games.general import Figures
from montecarlo.checking.samples import Claim, Given, Sample
from montecarlo.checking.significance import Expected
from montecarlo.dealers.choice import dealer_for, kind_of_dealer
from montecarlo.sampling import sample
from solver.base.errors import RulesError
from solver.base.number import Number
from solver.base.settings import Settings
from solver.engine.route import route_for
from solver.model.game import title_of
from solver.questions.solve import Solution, solve_all


@dataclass
class Expectations:
    settings: Settings
    seed: int
    executor: Executor | None
    solutions: dict[Claim, Solution] = field(default_factory=dict)
    _figures: dict[Claim, Figures[Any]] = field(default_factory=dict)
    _values: dict[tuple[Claim, Given], Number] = field(default_factory=dict)
    _expected: dict[tuple[Claim, Given | None], Expected] = field(default_factory=dict)

    def solve(self, claims: Iterable[Claim]) -> None:
        """Together, so that they may share passes."""
        by_strategy: dict[str, list[Claim]] = {}
        for claim in claims:
            if claim not in self.solutions:
                by_strategy.setdefault(claim.strategy.name, []).append(claim)
        for group in by_strategy.values():
            games, strategy = [claim.game for claim in group], group[0].strategy
            solutions = solve_all(games, [strategy], executor=self.executor, **vars(self.settings))
            self.solutions.update(zip(group, solutions, strict=True))

    def figures(self, claim: Claim) -> Figures[Any]:
        if claim not in self._figures:
            self._figures[claim] = figures_for(claim, self.settings)
        return self._figures[claim]

    def value(self, claim: Claim, given: Given | None) -> Number:
        if given is None:
            return self.solutions[claim].value
        if (claim, given) not in self._values:
            cards = self.figures(claim).by_card(given.column)
            what = given.column.replace("_", " ")
            if cards is None:
                raise RulesError(
                    f"{title_of(claim.game)}, strategy {claim.strategy.name}, has no one value given the "
                    f"{what}; add those rows up"
                )
            if given.card not in cards:
                raise RulesError(f"{given.card} is never the {what} under strategy {claim.strategy.name}")
            self._values |= {(claim, Given(given.column, card)): each.value for card, each in cards.items()}
        return self._values[claim, given]

    def of(self, games: Sample) -> Expected:
        key = claim, given = games.claim, games.given
        if key not in self._expected:
            mean = float(self.value(claim, given))
            variance = None if self.solutions[claim].is_chance else self._variance(claim, given, mean)
            self._expected[key] = Expected(mean, variance)
        return self._expected[key]

    def _variance(self, claim: Claim, given: Given | None, mean: float) -> float:
        """Of one game's payoff."""
        if not given and (simulated := self._simulated_variance(claim)):
            return simulated
        if (exact := self.figures(claim).variance(given)) is not None:
            return exact
        declared = route_for(claim.game).payoff_range(claim.game)
        assert declared
        return (declared.most - mean) * (mean - declared.least)  # the most that it can be

    def _simulated_variance(self, claim: Claim) -> float | None:
        """A game with a dealer of its own is simulated far sooner than solved. None if payoffs are rare."""
        if not kind_of_dealer(claim.game).good_strategy:
            return None
        dealer = dealer_for(claim.game, claim.strategy, self.settings)
        tally = sample(dealer, max(2000, min(200_000, int(1e9 / dealer.cost))), self.seed)
        return tally.variance if tally.total**2 > 1000 * tally.squares else None
