"""Solutions side by side: their gaps to optimal play, and what a casino would make of them."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from itertools import groupby
from typing import Any

from solver.base.errors import RulesError
from solver.base.number import Number
from solver.engine.route import route_for
from solver.model.game import Game, option_text, rules_of, title_of, value_text
from solver.model.result import Displayed, Table, percent, to_json
from solver.questions.solve import Solution


@dataclass(frozen=True)
class Casino(Displayed):
    """A bet that gives back `payout` for each 1 staked if the game is won, and nothing if not."""

    payout: Fraction
    house_edge: Number  # the house's expected gain on a stake of 1
    fair_payout: Number | None  # None if the game is never won

    def tables(self) -> list[Table]:
        fair = self.fair_payout.digits(5) if self.fair_payout else "none"
        return [Table(rows=[("House edge", percent(self.house_edge)), ("Fair payout", fair)])]


def casino(solution: Solution, payout: Fraction | float | str) -> Casino:
    amount, chance = read_payout(payout, solution.game, solution.is_chance), solution.value
    fair = 1 / chance if chance.centre > max(chance.error, 1e-300) else None
    return Casino(amount, 1 - chance * amount, fair)


def read_payout(payout: Fraction | float | str, game: Game, is_chance: bool = True) -> Fraction:
    """It can be asked before solving, though only a solution shows that a user's game has a score."""
    declared = route_for(game).payoff_range(game)
    if not is_chance or (declared and not declared.is_chance):
        raise RulesError(f"--payout needs a game that is won or lost, and {title_of(game)} has a score")
    with suppress(ValueError, ZeroDivisionError):
        modest = "/" in str(payout) or 1e-100 < float(payout) < 1e100  # "1e999999999" would take for ever
        if modest and 0 < (amount := Fraction(str(payout))) < 10**100:
            return amount
    raise RulesError(f"--payout must be between 0 and 10^100, such as 3, 2.5 or 7/2, not {payout!r}")


@dataclass(frozen=True)
class Comparison(Displayed):
    """What `solve_all` found, as one table."""

    solutions: Sequence[Solution]
    payout: Fraction | float | str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if len({type(solution.game) for solution in self.solutions}) != 1:
            raise RulesError("a comparison needs at least one solution, and all of one game")

    def to_json(self) -> dict[str, Any]:
        return {"results": self.to_rows()}

    def to_rows(self) -> list[dict[str, Any]]:
        rows = []
        for solution in self.solutions:
            rows.append(solution.to_json())
            if best := self._optimal(solution.game):
                rows[-1]["gap"] = to_json(self.gap(solution))
                rows[-1]["games_to_tell"] = solution.games_to_tell(best)
            if self.payout is not None:
                rows[-1] |= to_json(casino(solution, self.payout))
        return rows

    def tables(self) -> list[Table]:
        first = self.solutions[0]
        if len(self.solutions) == 1:
            (table,) = first.tables()
            return [Table(table.title, (), [*table.rows, *self._bet(first).items()], table.notes)]
        varying = varying_rules([solution.game for solution in self.solutions])
        rows = [self._row(solution, varying) for solution in self.solutions]
        columns = list(dict.fromkeys(column for row in rows for column in row))
        columns.sort(key=lambda column: column == "Exactly")
        notes = [*self.house_loses(), self._effort()]
        if "Games to tell" in columns:
            notes.insert(
                0, "Games to tell: how many a simulation needs to see the gap (5% level, 80% power)."
            )
        cells = [[row.get(column, "") for column in columns] for row in rows]
        return [Table(title_of(first.game, without=varying), columns, cells, notes)]

    def gap(self, solution: Solution) -> Number | None:
        """How far it falls short of optimal play, if that is among the strategies compared."""
        best = self._optimal(solution.game)
        return best.value - solution.value if best else None

    def _optimal(self, game: Game) -> Solution | None:
        return self._best.get(_key(game))

    @cached_property
    def _best(self) -> dict[object, Solution]:
        """By game, where there is another strategy to compare."""
        others = {_key(s.game) for s in self.solutions if s.strategy != "optimal"}
        return {_key(s.game): s for s in self.solutions if s.strategy == "optimal" and _key(s.game) in others}

    def _row(self, solution: Solution, varying: Sequence[str]) -> dict[str, str]:
        rules, value = rules_of(solution.game), solution.value
        row = {rule.replace("_", " ").capitalize(): value_text(rules[rule]) for rule in varying}
        row |= {"Strategy": solution.strategy, "Value": value.digits(10)}
        if solution.is_chance:
            row["Odds"] = value.odds()
        if best := self._optimal(solution.game):
            games = solution.games_to_tell(best)
            row["Gap"] = "" if solution is best else (best.value - solution.value).digits(3)
            if solution.is_chance:
                row["Games to tell"] = (
                    "" if not games else f"{games:,}" if games < 10**9 else f"{Decimal(games):.2g}"
                )
        return row | self._bet(solution) | {"Exactly": value.brief(34)}

    def _bet(self, solution: Solution) -> dict[str, str]:
        if self.payout is None:
            return {}
        return {name: text for name, text in casino(solution, self.payout).tables()[0].rows}  # noqa: C416

    def house_loses(self) -> list[str]:
        """Over a range of one rule, where each strategy beats the payout."""
        varying = varying_rules([solution.game for solution in self.solutions])
        if self.payout is None or len(varying) != 1:
            return []
        notes, (rule,) = [], varying
        for strategy in dict.fromkeys(solution.strategy for solution in self.solutions):
            own = [solution for solution in self.solutions if solution.strategy == strategy]
            losing = {rules_of(s.game)[rule]: casino(s, self.payout).house_edge.centre < 0 for s in own}
            runs = [list(run) for loses, run in groupby(losing, losing.get) if loses]
            spans = ", ".join(f"{run[0]}..{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
            where = (
                f"loses at {option_text(own[0].game, rule, spans)}" if runs else "never loses in this range"
            )
            notes.append(f"Paying {self.payout} for 1 against {strategy}, the house {where}.")
        return notes

    def _effort(self) -> str:
        passes = {(s.states, s.seconds) for s in self.solutions}
        cached = sum(solution.cached for solution in self.solutions)
        effort = (
            f"Solved {sum(states for states, _ in passes):,} states in {sum(t for _, t in passes):.2f} s."
        )
        return effort + f" {cached} of {len(self.solutions)} answers came from the cache." * bool(cached)


def _key(game: Game) -> object:
    """A user's game need not be hashable."""
    with suppress(TypeError):
        return hash(game), game
    return id(game)


def varying_rules(games: Sequence[Game]) -> list[str]:
    rules = [rules_of(game) for game in games]
    return [rule for rule in rules[0] if any(each.get(rule) != rules[0][rule] for each in rules)]
