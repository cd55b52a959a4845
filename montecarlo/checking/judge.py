"""`check`: judge anyone's simulation against the exact values."""

from collections import deque
from collections.abc import Iterable, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from numbers import Real
from typing import TYPE_CHECKING, Any, Unpack

from montecarlo.checking.findings import Row
from montecarlo.checking.reading.numerals import read_number
from montecarlo.checking.samples import Claim, Data, Sample, places, rounding
from montecarlo.checking.verdict import Verdict
from montecarlo.simulation import MOST_GAMES
from solver.base.errors import FileError, RulesError, TooLargeError, whole_number
from solver.base.files import PathLike
from solver.base.settings import Options, Settings
from solver.engine.route import route_for
from solver.model.game import Game, checked, title_of
from solver.model.strategy import StrategyLike, strategy_for

if TYPE_CHECKING:
    from montecarlo.checking.examination import Examination

ALPHA = 0.01  # a false alarm starts a hunt for a bug that is not there, and a real bug is seldom so faint
NEARBY_STATES = 300_000  # for the general engine, unless `max_states` is given: there are many to try


def check(
    game: Game,
    strategy: StrategyLike,
    file: PathLike | Iterable[Any] | None = None,
    *,
    wins: int | None = None,
    rate: float | str | None = None,
    games: int | None = None,
    alpha: float = ALPHA,
    columns: Mapping[str, str] | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    running_totals: bool = False,
    **options: Unpack[Options],
) -> Verdict:
    """Test a `file` of results, or `wins` or a `rate` in `games` games, and diagnose any mismatch.

    In place of a file, give its rows: records, or a data frame. A rate's digits give its rounding, so
    pass "0.2850" or "28.5%" as text. A right simulator is rejected with a chance of at most `alpha`.
    `columns` maps headers to their meanings. With `running_totals`, each row includes the games of the
    one before. `seed` is for the simulations that screen the nearby rule sets.
    """
    from montecarlo.checking.examination import Examination
    from montecarlo.checking.expectation import Expectations
    from montecarlo.checking.reading.results import read_results

    if not isinstance(alpha, Real) or not 1e-10 <= float(alpha) < 1:
        raise RulesError(f"--alpha must be a chance from 1e-10 to below 1, such as 0.01, not {alpha!r}")
    if sum(given is not None for given in (file, wins, rate)) != 1:
        raise RulesError("give one of a results file, --wins or --rate")
    settings, seed = Settings(**options), whole_number("seed", seed, 0)
    claimed = Claim(checked(game), strategy_for(game, strategy))
    games = None if games is None else whole_number("games", games, 1, MOST_GAMES)
    if file is not None:
        data = read_results(file, claimed, games, columns or {}, running_totals, settings)
    elif columns or running_totals:
        raise RulesError(f"{'--column' if columns else '--running-totals'} needs a results file")
    else:
        data = Data([_typed_sample(claimed, wins, rate, games)])

    brief = replace(settings, max_states=options.get("max_states", NEARBY_STATES))
    needs_solve = not data.histories or any(claim.strategy.optimal for claim in data.claims)
    expectations = Expectations(settings if needs_solve else brief, seed, executor)
    examination = Examination(data, {claim: claim for claim in data.claims}, expectations)
    _examine(examination, needs_solve, RulesError if file is None else FileError)
    return _verdict(examination, brief, float(alpha))


def _typed_sample(claim: Claim, wins: int | None, rate: float | str | None, games: int | None) -> Sample:
    if games is None:
        raise RulesError("--games must say how many games were played")
    if wins is not None:
        return Sample(claim, games, whole_number("wins", wins, 0, MOST_GAMES), counted=True)
    text = str(rate)
    try:
        mean = read_number(text, point="." if "." in text else ",")
    except ValueError:
        raise RulesError(f"--rate must be a number such as 0.285 or 28.5%, not {rate!r}") from None
    return Sample(claim, games, float(mean * games), rounding(mean, places(mean)) * games)


def _examine(examination: "Examination", needs_solve: bool, error: type[Exception]) -> None:
    data, expectations = examination.data, examination.expectations
    ranges = {claim: route_for(claim.game).payoff_range(claim.game) for claim in data.claims}
    declared = {claim: each.is_chance for claim, each in ranges.items() if each}
    _refuse_impossible(data.samples, declared, error)  # before any long solve
    if data.histories:
        deque(examination.replay(), maxlen=0)
        examination.test_dealing()
    try:
        expectations.solve(data.claims)
    except TooLargeError as too_large:
        if needs_solve:
            raise
        expectations.solutions.clear()
        data.notes.append(f"The win rate was not judged, since {too_large}.")
        return
    solved = {claim: solution.is_chance for claim, solution in expectations.solutions.items()}
    _refuse_impossible(data.samples, solved, error)
    examination.test_rows()
    if not examination.has_proof:
        examination.test_figures()
    untested = [
        f"{figure.replace('_', ' ')} was not tested: {why}" for figure, why in examination.untested.items()
    ]
    if not (examination.judgement or examination.findings):
        raise error(f"the {untested[0]}; add a column that says whether each game was won")
    data.notes += [f"The {each}." for each in untested]
    if not examination.judgement:
        data.notes.append("The win rate was not judged, since the rows do not give every game's result.")


def _refuse_impossible(
    samples: Sequence[Sample], is_chance: Mapping[Claim, bool], error: type[Exception]
) -> None:
    for sample in samples:
        if sample.claim in is_chance and (fault := sample.fault(is_chance[sample.claim])):
            raise error(fault)


def _verdict(examination: "Examination", for_suspects: Settings, alpha: float) -> Verdict:
    from montecarlo.checking.diagnosis import Diagnosis, diagnose

    data, evidence, judgement = examination.data, examination.evidence, examination.judgement
    joint = min(1.0, examination.score)
    consistent = joint > alpha
    diagnosis = Diagnosis() if consistent else diagnose(examination, for_suspects, alpha)
    first = data.claims[0]
    return Verdict(
        results=_rows(examination),
        consistent=consistent,
        p_value=judgement.p_value if judgement and (judgement.p_value > alpha) == consistent else joint,
        alpha=alpha,
        tests=judgement.tests if judgement else {},
        unnoticed=dict(zip(("row", "shared"), evidence.unnoticed(alpha), strict=True)) if evidence else {},
        fits=tuple(diagnosis.fits),
        misfits=tuple(diagnosis.misfits),
        skipped=diagnosis.skipped,
        columns=tuple(data.columns),
        notes=tuple(data.notes),
        faults=tuple(examination.faults(alpha)),
        figures=tuple(replace(each, p_value=min(1.0, each.p_value)) for each in examination.findings),
        joint_p_value=joint,
        legal_with=tuple(diagnosis.legal_with),
        histories=data.histories.count if data.histories else 0,
        _title=f"{title_of(first.game)}, strategy {first.strategy.name}",
    )


def _rows(examination: "Examination") -> tuple[Row, ...]:
    if not (examination.judgement and examination.evidence):
        return ()
    return tuple(
        Row(
            game=sample.claim.game,
            strategy=sample.claim.strategy.name,
            wins=round(sample.total) if examination.evidence.is_chance else None,
            games=sample.games,
            estimate=sample.total / sample.games,
            rounding=sample.slack / sample.games,
            value=examination.expectations.value(sample.claim, sample.given),
            p_value=p_value,
            given={sample.given.column: sample.given.card} if sample.given else None,
        )
        for sample, p_value in zip(examination.samples(), examination.judgement.rows.tolist(), strict=True)
    )
