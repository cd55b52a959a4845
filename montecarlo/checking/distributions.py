"""Testing the figures of single games, such as how they ended, against their exact distributions.

Each value of a figure gets an exact binomial test, and so does each "at most" if the values are in order.
The least p-value is multiplied by the number of tests (Bonferroni), so it may exceed 1.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
from scipy import special

from montecarlo.checking.expectation import Expectations
from montecarlo.checking.findings import Finding
from montecarlo.checking.games.general import Chances
from montecarlo.checking.samples import Claim, Data, Given, Record, Sample, is_rounded_from
from montecarlo.checking.significance import Evidence, binomial_test
from solver.base.errors import TooLargeError
from solver.base.number import fraction_text
from solver.model.game import title_of
from solver.model.result import percent

FEWEST_FOR_A_MEAN = 1000  # games with one card, for the normal approximation to hold far into its tails


class _Cell(NamedTuple):
    words: str  # as in "ties end"
    games: int
    chance: float


def figure_findings(
    data: Data, claims: Mapping[Claim, Claim], expectations: Expectations
) -> tuple[list[Finding], dict[str, str]]:
    """A finding for each figure, over all the claims; and why any other figure was not tested."""
    found: defaultdict[str, list[Finding]] = defaultdict(list)
    untested: dict[str, str] = {}
    for (claimed, given), records in data.records.items():
        if claimed not in claims:
            continue
        games = _Games(claims[claimed], given, records, expectations, untested)
        for each in games.findings():
            where = [title_of(games.claim.game)] if len(claims) > 1 else []
            where += [f"{given.column.replace('_', ' ')} {given.card}"] if given else []
            words = f"{each.finding} ({', '.join(where)})" if where else each.finding
            found[each.figure].append(Finding(each.figure, each.p_value, words))
    findings = []
    for figure, tests in found.items():
        worst = min(tests, key=lambda each: each.p_value)
        findings.append(Finding(figure, worst.p_value * len(tests), worst.finding))
    return findings, untested


class _Games:
    """The games of one claim."""

    def __init__(
        self,
        claim: Claim,
        given: Given | None,
        records: Counter[Record],
        expectations: Expectations,
        untested: dict[str, str],
    ) -> None:
        self.claim, self.given, self.records = claim, given, records
        self.expectations, self.untested = expectations, untested
        self.figures, self.games = expectations.figures(claim), records.total()

    def findings(self) -> Iterator[Finding]:
        some = next(iter(self.records))
        if any(record.ending and not record.won for record in self.records):
            yield from self._tested("ending", self._endings)
        if some.payoff is not None and not self.expectations.solutions[self.claim].is_chance:
            yield from self._tested("payoff", self._payoffs)
        for figure, _ in some.figures:
            if figure in self.figures.counts:
                yield from self._tested(figure, self._counts)
            elif self.given is None:
                yield from self._by_card(figure)

    def _tested(self, figure: str, cells_of: Callable[[str, Chances], list[_Cell]]) -> Iterator[Finding]:
        if self.claim.strategy.optimal:
            self.untested[figure] = "optimal play may break ties any way it likes, which can change it"
            return
        try:
            chances = self.figures.chances(figure, self.given)
        except TooLargeError as error:
            self.untested[figure] = str(error)
            return
        if chances is None:
            self.untested[figure] = "its distribution is not worked out for these rules"
        elif cells := cells_of(figure, chances):
            yield self._worst(figure, cells)

    def _endings(self, figure: str, chances: Chances) -> list[_Cell]:
        """Where some rows have other words, such as "loss", those may stand for any ending not named."""
        counts, known = self._counted(lambda record: record.ending), self.figures.endings
        endings = list(dict.fromkeys([*chances, *known]))
        named = [how for how in endings if how in counts or counts.keys() <= set(endings)]
        cells = [_Cell(known.get(how, f"{how!r} ends"), counts[how], chances.get(how, 0)) for how in named]
        unnamed = [_Cell("", 0, 0) for how in endings if how not in named]  # they pass, but count as tests
        return cells + unnamed if cells else []

    def _payoffs(self, figure: str, chances: Chances) -> list[_Cell]:
        def exact(record: Record) -> Any:
            written = record.payoff
            assert written is not None
            if written in chances:
                return written
            return next((payoff for payoff in chances if is_rounded_from(written, payoff)), written)

        return _ordered("the payoff", self._counted(exact), chances)

    def _counts(self, figure: str, chances: Chances) -> list[_Cell]:
        counts = self._counted(lambda record: dict(record.figures)[figure])
        return _ordered(f"the {figure.replace('_', ' ')}", counts, chances)

    def _by_card(self, column: str) -> Iterator[Finding]:
        """How often each card comes, and how its games go."""
        try:
            cards = self.figures.by_card(column)
        except TooLargeError as error:
            self.untested[column] = str(error)
            return
        if cards is None:
            self.untested[column] = "these rules and this strategy do not fix it"
            return
        what = column.replace("_", " ")
        counts = self._counted(lambda record: dict(record.figures)[column])
        chances = {card: each.chance for card, each in cards.items()}
        yield self._worst(column, _each(f"the {what}", counts, chances))

        if next(iter(self.records)).payoff is None:
            return
        is_chance = self.expectations.solutions[self.claim].is_chance
        totals = defaultdict[str, Fraction](Fraction)
        for record, count in self.records.items():
            totals[dict(record.figures)[column]] += (record.payoff or 0) * count
        samples = [
            Sample(self.claim, counts[card], float(total), given=Given(column, card))
            for card, total in totals.items()
            if card in cards and (is_chance or counts[card] >= FEWEST_FOR_A_MEAN)
        ]
        if samples:
            judgement = Evidence(samples, self.expectations.of).judge()
            worst = samples[int(np.argmin(judgement.rows))]
            assert worst.given
            seen, due = worst.total / worst.games, self.expectations.of(worst).mean
            if is_chance:
                words = f"you win {_share(seen, due)} of games, and should win {_share(due, seen)}"
            else:
                words = f"your games pay {seen:.4g}, and should pay {due:.4g}"
            yield Finding(f"value_by_{column}", judgement.p_value, f"with {what} {worst.given.card}, {words}")

    def _counted(self, value_of: Callable[[Record], Any]) -> Counter[Any]:
        counts = Counter[Any]()
        for record, count in self.records.items():
            counts[value_of(record)] += count
        return counts

    def _worst(self, figure: str, cells: list[_Cell]) -> Finding:
        counts = np.array([cell.games for cell in cells], float)
        chances = np.clip([cell.chance for cell in cells], 0, 1)
        p_values = binomial_test(counts, counts, self.games, chances)
        shares = counts / self.games
        distance = special.rel_entr(shares, chances) + special.rel_entr(1 - shares, 1 - chances)
        worst = np.lexsort((-counts, -distance, p_values))[0]  # p-values may all be 0, or all 1
        words, share, chance = cells[worst].words, shares[worst], chances[worst]
        verb = "be in" if words.endswith(" in") else "end"
        finding = f"{words} {_share(share, chance)} of your games, and should {verb} {_share(chance, share)}"
        return Finding(figure, float(p_values[worst]) * len(cells), finding)


def _each(what: str, counts: Counter[Any], chances: Chances) -> list[_Cell]:
    values = dict.fromkeys([*(value for value, chance in chances.items() if chance), *counts])
    return [_Cell(f"{what} is {_text(value)} in", counts[value], chances.get(value, 0)) for value in values]


def _ordered(what: str, counts: Counter[Any], chances: Chances) -> list[_Cell]:
    values = sorted(value for value, chance in chances.items() if chance)
    counts_up_to = accumulate(counts[value] for value in values)
    chances_up_to = accumulate(chances[value] for value in values)
    at_most = [
        _Cell(f"{what} is at most {_text(value)} in", count, chance)
        for value, count, chance in zip(values, counts_up_to, chances_up_to, strict=True)
    ]
    return _each(what, counts, chances) + at_most[1:-2]  # the others repeat a single value's test


def _text(value: object) -> str:
    return fraction_text(value) if isinstance(value, Fraction) else str(value)


def _share(share: float, other: float) -> str:
    """A percentage, with enough digits to tell it from the other."""
    digits = next((count for count in range(2, 7) if percent(share, count) != percent(other, count)), 2)
    return percent(share, max(digits, 3) if share > 0.99 else digits)
