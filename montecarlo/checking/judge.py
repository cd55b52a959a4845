"""`check`: judge anyone's simulation against the exact values."""

from collections.abc import Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import replace
from numbers import Real
from typing import Unpack

from montecarlo.checking.reading.numerals import read_number
from montecarlo.checking.reading.results import Results, read_results
from montecarlo.checking.samples import Sample, Setting, places, rounding
from montecarlo.checking.verdict import Fit, Row, Verdict
from montecarlo.simulation import MOST_GAMES
from solver.base.errors import FileError, RulesError, whole_number
from solver.base.files import PathLike
from solver.base.settings import Options, Settings
from solver.engine.route import route_for
from solver.model.game import Game
from solver.model.strategy import StrategyLike, strategy_for

ALPHA = 0.01  # a false alarm starts a hunt for a bug that is not there, and a real bug is seldom so faint
NEARBY_STATES = 300_000  # for the general engine, unless `max_states` is given: there are many to try


def check(
    game: Game,
    strategy: StrategyLike,
    file: PathLike | None = None,
    *,
    wins: int | None = None,
    rate: float | str | None = None,
    games: int | None = None,
    alpha: float = ALPHA,
    columns: Mapping[str, str] | None = None,
    seed: int = 0,
    executor: Executor | None = None,
    **options: Unpack[Options],
) -> Verdict:
    """Test a `file` of results, or `wins` or a `rate` in `games` games, and diagnose any mismatch.

    A rate's digits give its rounding, so pass "0.2850" or "28.5%" as text. A right simulator is
    rejected with a chance of at most `alpha`. `columns` maps a file's headers to their meanings.
    `seed` is for the simulations that screen the nearby rule sets.
    """
    from montecarlo.checking.diagnosis import Diagnosis, diagnose
    from montecarlo.checking.expectation import Oracle
    from montecarlo.checking.significance import Evidence

    if not isinstance(alpha, Real) or not 1e-10 <= float(alpha) < 1:
        raise RulesError(f"--alpha must be a chance from 1e-10 to below 1, such as 0.01, not {alpha!r}")
    oracle = Oracle(Settings(**options), whole_number("seed", seed, 0), executor)
    data = _data(Setting(game, strategy_for(game, strategy)), file, wins, rate, games, columns)
    samples, error = data.samples, RulesError if file is None else FileError
    settings = list(dict.fromkeys(sample.setting for sample in samples))
    ranges = {s: declared for s in settings if (declared := route_for(s.game).payoff_range(s.game))}
    if ranges:  # before any long solve
        _refuse_impossible(samples, {s: declared.is_chance for s, declared in ranges.items()}, error)
    solved = oracle.solve(settings)
    if not ranges:
        _refuse_impossible(samples, {s: solution.is_chance for s, solution in solved.items()}, error)
    evidence = Evidence(samples, oracle.expect(solved))
    judgement = evidence.judge()
    consistent = judgement.p_value > alpha
    patience = min(5, 0.05 + max(solution.seconds for solution in solved.values()) / 2)
    work = replace(oracle.work, max_states=options.get("max_states", NEARBY_STATES))
    limited = replace(oracle, work=work, patience=patience)
    diagnosis = Diagnosis() if consistent else diagnose(samples, limited, alpha)
    rows = [
        Row(
            s.game,
            s.strategy.name,
            round(total) if evidence.is_chance else None,
            n,
            total / n,
            slack / n,
            solved[s].value,
            p,
        )
        for (s, n, total, slack, *_), p in zip(samples, judgement.rows.tolist(), strict=True)
    ]
    fits = []
    for p_value, (words, changed) in diagnosis.fits:
        first = next(iter(changed.values()))
        fits.append(Fit(first.game, first.strategy.name, words, p_value, len(settings) - len(changed)))
    return Verdict(
        results=tuple(rows),
        consistent=consistent,
        p_value=judgement.p_value,
        alpha=float(alpha),
        tests=judgement.tests,
        unnoticed=dict(zip(("row", "shared"), evidence.unnoticed(alpha), strict=True)),
        fits=tuple(fits),
        misfits=tuple(diagnosis.misfits),
        skipped=diagnosis.skipped,
        columns=tuple(data.columns),
        notes=tuple(data.notes),
    )


def _data(
    setting: Setting,
    file: PathLike | None,
    wins: int | None,
    rate: float | str | None,
    games: int | None,
    columns: Mapping[str, str] | None,
) -> Results:
    if sum(given is not None for given in (file, wins, rate)) != 1:
        raise RulesError("give one of a results file, --wins or --rate")
    games = None if games is None else whole_number("games", games, 1, MOST_GAMES)
    if file is not None:
        return read_results(file, setting, games, columns or {})
    if columns:
        raise RulesError("--column needs a results file")
    if games is None:
        raise RulesError("--games must say how many games were played")
    if wins is not None:
        return Results(
            [Sample(setting, games, whole_number("wins", wins, 0, MOST_GAMES), counted=True)], [], []
        )
    text = str(rate)
    try:
        mean = read_number(text, point="." if "." in text else ",")
    except ValueError:
        raise RulesError(f"--rate must be a number such as 0.285 or 28.5%, not {rate!r}") from None
    return Results(
        [Sample(setting, games, float(mean * games), rounding(mean, places(mean)) * games)], [], []
    )


def _refuse_impossible(
    samples: Sequence[Sample], is_chance: Mapping[Setting, bool], error: type[Exception]
) -> None:
    for sample in samples:
        if fault := sample.fault(is_chance[sample.setting]):
            raise error(fault)
