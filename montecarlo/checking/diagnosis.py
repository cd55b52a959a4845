"""Why data do not fit: which nearby rule sets they would."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from montecarlo.checking.expectation import Oracle
from montecarlo.checking.nearby import Change, changes
from montecarlo.checking.samples import Sample
from montecarlo.checking.significance import Evidence
from solver.base.errors import NextcardError


@dataclass
class Diagnosis:
    fits: list[tuple[float, Change]] = field(default_factory=list)  # with p-values, best first
    misfits: list[str] = field(default_factory=list)
    skipped: dict[str, str] = field(default_factory=dict)  # with the reason


def diagnose(samples: Sequence[Sample], oracle: Oracle, alpha: float) -> Diagnosis:
    diagnosis = Diagnosis()
    for change in changes(list(dict.fromkeys(sample.setting for sample in samples))):
        moved = [Sample(change.settings[s.setting], *s[1:]) for s in samples if s.setting in change.settings]
        try:
            p_value = 0.0 if oracle.rules_out(moved, alpha) else _p_value(moved, change, oracle)
        except NextcardError as error:  # too large, or the user's game or strategy cannot play by these rules
            diagnosis.skipped[change.words] = str(error)
            continue
        if p_value > alpha:
            diagnosis.fits.append((p_value, change))
        else:
            diagnosis.misfits.append(change.words)
    diagnosis.fits.sort(key=lambda fit: -fit[0])
    return diagnosis


def _p_value(samples: Sequence[Sample], change: Change, oracle: Oracle) -> float:
    return Evidence(samples, oracle.expect(oracle.solve(change.settings.values()))).judge().p_value
