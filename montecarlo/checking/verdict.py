"""What `check` found, as data and in plain words."""

from collections.abc import Mapping
from dataclasses import dataclass
from heapq import nsmallest
from typing import Any

from solver.base.number import Number
from solver.model.game import Game, option_text, rules_of
from solver.model.result import Displayed, Result, Table, percent, to_json

SHOWN = 60  # rows in the table for people
_TESTS = {"rows": "the worst row", "total": "the total of all rows", "scatter": "the scatter of all rows"}


@dataclass(frozen=True)
class Row(Result):
    """One setting's games beside its exact value."""

    strategy: str
    wins: int | None  # None if the game has payoffs; the nearest count if a rate was given
    games: int
    estimate: float
    rounding: float  # how far a rounded rate may be from the games' true rate
    value: Number
    p_value: float


@dataclass(frozen=True)
class Fit(Result):
    """A nearby rule set that the data fit. Where rows differ in their rules, `game` is the first row's."""

    strategy: str
    change: str
    p_value: float
    settings_left_out: int  # where the change is impossible


@dataclass(frozen=True)
class Verdict(Displayed):
    """Whether results fit the exact values, and if they do not, what they would fit."""

    results: tuple[Row, ...]
    consistent: bool
    p_value: float  # of all the rows, corrected for the number of tests
    alpha: float
    tests: Mapping[str, float]  # for several rows: the worst, their total and their scatter
    unnoticed: Mapping[str, float]  # the largest error that the data allow: in one "row", and "shared"
    fits: tuple[Fit, ...]  # best first
    misfits: tuple[str, ...]
    skipped: Mapping[str, str]  # changes that could not be tried, and why
    columns: tuple[tuple[str, str], ...]  # a file's headers, and how each was read
    notes: tuple[str, ...]

    def __bool__(self) -> bool:
        """So that `assert check(...)` tests the results."""
        return self.consistent

    def to_json(self) -> dict[str, Any]:
        """`fits` holds the changed rules alone; `diagnosis` holds every fit, other strategies too."""
        data = super().to_json()
        rules = [fit["rules"] for fit in data["fits"] if not fit["change"].startswith("--strategy ")]
        return {**data, "fits": rules, "diagnosis": data["fits"]}

    def to_rows(self) -> list[dict[str, Any]]:
        return [to_json(row) for row in self.results]

    def tables(self) -> list[Table]:
        read = [Table("How the file was read", ("Column", "Read as"), self.columns)] * bool(self.columns)
        return [*read, self._rows(), self._verdict(), *([] if self.consistent else [self._diagnosis()])]

    @property
    def _is_chance(self) -> bool:
        return self.results[0].wins is not None

    def _rows(self) -> Table:
        rows, notes = list(self.results), list(self.notes)
        if len(rows) > SHOWN:
            rows = nsmallest(SHOWN // 3, rows, key=lambda row: row.p_value)
            notes.append(
                f"These are the {len(rows)} worst of {len(self.results):,} rows; --csv has them all."
            )
        names = _settings([(row.game, row.strategy) for row in rows])
        grid = [
            (
                *[name] * any(names),
                *[f"{row.wins:,}" if row.wins is not None and not row.rounding else ""] * self._is_chance,
                f"{row.games:,}",
                f"{row.estimate:.6g}" + (f" ± {row.rounding:.1g}" if row.rounding else ""),
                row.value.digits(6),
                _p(row.p_value),
            )
            for row, name in zip(rows, names, strict=True)
        ]
        columns = (*["Setting"] * any(names), *["Wins"] * self._is_chance, "Games", "Observed", "Value", "p")
        if not self._is_chance:
            notes.append("These are mean payoffs, so the p-values come from the normal approximation.")
        return Table(rows[0].title() + ", and the other settings below" * any(names), columns, grid, notes)

    def _verdict(self) -> Table:
        level = f"p = {_p(self.p_value)}, against --alpha {self.alpha:g}".replace("= <", "<")
        tests = "; ".join(f"{_TESTS[test]}, {_p(p)}" for test, p in self.tests.items())
        notes = [f"The p-value is three times the least of: {tests}."] * bool(tests)
        if not self.consistent:
            observed = sum(row.estimate * row.games for row in self.results)
            expected = sum(float(row.value) * row.games for row in self.results)
            what = "wins" if self._is_chance else "as their total payoff"
            notes.insert(
                0, f"The games have {observed:,.0f} {what}, where {_about(expected)} would be expected."
            )
            return Table(f"The results do not fit these rules ({level}).", notes=notes)
        row, shared = (self._size(self.unnoticed[key]) for key in ("row", "shared"))
        hidden = f"{shared} shared by all the rows, or {row} in one row" if self.tests else row
        if max(row.rounding for row in self.results) > self.unnoticed["row"] / 3:
            notes.append(f"So few digits could hide an error of up to {hidden}; give more, or the wins.")
        else:
            notes.append(f"So few games could hide an error of up to {hidden}.")
        return Table(f"The results fit these rules ({level}).", notes=notes)

    def _diagnosis(self) -> Table:
        rows = [
            (
                fit.change,
                _p(fit.p_value),
                f"impossible in {fit.settings_left_out} of the settings" * bool(fit.settings_left_out),
            )
            for fit in self.fits
        ]
        notes = [f"These do not fit: {', '.join(self.misfits)}."] * bool(self.misfits)
        notes += [f"Not tried: {change}, since {reason}." for change, reason in self.skipped.items()]
        if not rows:
            return Table("No single change of rule or strategy that was tried fits either.", notes=notes)
        return Table("They fit with one change, best first", ("Change", "p", ""), rows, notes)

    def _size(self, error: float) -> str:
        if not self._is_chance:
            return f"{error:.2g} in the mean"
        return f"{percent(error, 2 if error < 0.99 else 3)[:-1]} percentage points"


def _settings(settings: list[tuple[Game, str]]) -> list[str]:
    """Each setting, by the options in which they differ."""
    options = [{**rules_of(game), "strategy": strategy} for game, strategy in settings]
    varied = [name for name, first in options[0].items() if any(each[name] != first for each in options)]
    game = settings[0][0]

    def text(name: str, value: object) -> str:
        return f"--strategy {value}" if name == "strategy" else option_text(game, name, value)

    return [" ".join(text(name, each[name]) for name in varied) for each in options]


def _p(p_value: float) -> str:
    return "< 1e-10" if p_value < 1e-10 else f"{p_value:.2g}"


def _about(total: float) -> str:
    return f"{total:,.0f}" if abs(total) >= 100 else f"{total:.3g}"
