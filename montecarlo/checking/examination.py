"""All the tests of the data under one set of claims, and their one p-value.

The rows' wins or means have half of `alpha`, and the other tests share the rest evenly (Bonferroni). A fault
in a history is proof, and needs no share.
"""

from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from montecarlo.checking.distributions import figure_findings
from montecarlo.checking.expectation import Expectations
from montecarlo.checking.findings import Fault, Finding
from montecarlo.checking.histories.faults import Audit, audits
from montecarlo.checking.samples import Claim, Data, Given, Sample
from montecarlo.checking.significance import Evidence, Judgement
from solver.base.errors import FileError, RulesError, TooLargeError
from solver.engine.route import route_for


@dataclass
class Examination:
    """`claims` says what to hold each claim's rows to: the claim itself, or a suspect."""

    data: Data
    claims: Mapping[Claim, Claim]
    expectations: Expectations
    audit: Audit | None = None
    evidence: Evidence | None = None
    judgement: Judgement | None = None
    findings: list[Finding] = field(default_factory=list)
    untested: dict[str, str] = field(default_factory=dict)  # figures, with the reason

    def replay(self, judge_moves: bool = True) -> Iterator[Audit]:
        """The audit after each batch of histories."""
        assert self.data.histories
        figures = self.expectations.figures
        endings = figures(next(iter(self.claims.values()))).endings
        for audit in audits(self.data, self.claims, lambda c: figures(c).replayer(), endings, judge_moves):
            self.audit = audit
            yield audit
            self.expectations.settings.report("Replaying", audit.replayed, self.data.histories.count)

    def samples(self) -> list[Sample]:
        """Where no column gives the outcomes, the histories do, if they all end."""
        data, claims = self.data, self.claims
        if data.samples or not (self.audit and data.histories) or self.audit.counts["illegal"]:
            return [each._replace(claim=claims[each.claim]) for each in data.samples if each.claim in claims]
        games, totals = defaultdict[tuple[Claim, Given | None], int](int), defaultdict[object, float](float)
        chosen = data.first_cards_were_chosen
        for kind, payoffs in self.audit.payoffs.items():
            claim, record = data.histories.kinds[kind]
            key = claims[claim], Given("first_card", dict(record.figures)["first_card"]) if chosen else None
            games[key] += payoffs.total()
            totals[key] += float(sum(payoff * count for payoff, count in payoffs.items()))
        return [Sample(key[0], count, totals[key], given=key[1]) for key, count in games.items()]

    def test_dealing(self) -> None:
        assert self.audit
        self.findings.append(Finding("dealing", *self.audit.dealing.test()))

    def test_rows(self) -> None:
        """Once the claims are solved."""
        if samples := self.samples():
            self.evidence = Evidence(samples, self.expectations.of)
            self.judgement = self.evidence.judge()

    def test_figures(self) -> None:
        findings, self.untested = figure_findings(self.data, self.claims, self.expectations)
        self.findings += findings

    @property
    def has_proof(self) -> bool:
        return bool(self.audit and self.audit.faults)

    @property
    def shares(self) -> int:
        """What a finding's p-value is multiplied by."""
        return len(self.findings) * (2 if self.judgement else 1)

    @property
    def score(self) -> float:
        """The p-value before it is capped at 1, which still ranks suspects that all fit well."""
        if self.has_proof:
            return 0.0
        scores = [self.shares * each.p_value for each in self.findings]
        if self.judgement:
            scores.append(self.judgement.p_value * (2 if self.findings else 1))
        return min(scores, default=1.0)

    def faults(self, alpha: float) -> list[Fault]:
        dealing = [
            Fault("dealing", None, None, None, each.finding)
            for each in self.findings
            if each.figure == "dealing" and self.shares * each.p_value <= alpha
        ]
        return [*self.audit.faults, *dealing] if self.audit else []


def examine(data: Data, expectations: Expectations) -> Examination:
    """Hold the data to what they claim. Whatever could not be tested is added to their notes."""
    examination = Examination(data, {claim: claim for claim in data.claims}, expectations)
    ranges = {claim: route_for(claim.game).payoff_range(claim.game) for claim in data.claims}
    declared = {claim: each.is_chance for claim, each in ranges.items() if each}
    _refuse_impossible(data.samples, declared)  # before any long solve
    if data.histories:
        deque(examination.replay(), maxlen=0)
        examination.test_dealing()
    try:
        expectations.solve(data.claims)
    except TooLargeError as too_large:
        if data.needs_solve:
            raise
        expectations.solutions.clear()
        data.notes.append(f"The win rate was not judged, since {too_large}.")
        return examination
    solved = {claim: solution.is_chance for claim, solution in expectations.solutions.items()}
    _refuse_impossible(data.samples, solved)
    examination.test_rows()
    if not examination.has_proof:
        examination.test_figures()
    untested = [
        f"{figure.replace('_', ' ')} was not tested: {why}" for figure, why in examination.untested.items()
    ]
    if not (examination.judgement or examination.findings):
        raise FileError(f"the {untested[0]}; add a column that says whether each game was won")
    data.notes += [f"The {each}." for each in untested]
    if not examination.judgement:
        data.notes.append("The win rate was not judged, since the rows do not give every game's result.")
    return examination


def _refuse_impossible(samples: Sequence[Sample], is_chance: Mapping[Claim, bool]) -> None:
    for sample in samples:
        if sample.claim in is_chance and (fault := sample.fault(is_chance[sample.claim])):
            raise FileError(fault) if sample.where else RulesError(fault)
