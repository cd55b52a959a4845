"""Reading a file of results, with one row for each setting or for each game. docs/check.md has the format."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from fractions import Fraction
from functools import partial
from operator import itemgetter
from typing import Any, NamedTuple, TypeVar

from montecarlo.checking.nearby import choices
from montecarlo.checking.reading.columns import LOST, NO, OUTCOMES, WON, YES, Headers, is_percent, plain
from montecarlo.checking.reading.numerals import decimal_marks, read_number
from montecarlo.checking.reading.sheet import read_sheet
from montecarlo.checking.samples import Sample, Setting, places, rounding
from montecarlo.simulation import MOST_GAMES
from solver.base.errors import FileError, NextcardError
from solver.base.files import PathLike, from_cell
from solver.engine.route import route_for
from solver.model.game import rules_of, users_code
from solver.model.strategy import strategies_of, strategy_for

T = TypeVar("T")
_SAID = {
    "wins": "the games won",
    "losses": "the games lost",
    "games": "the games played",
    "rate": "the share of games won",
    "mean": "the mean payoff",
    "result": "whether the game was won",
    "payoff": "the game's payoff",
    "strategy": "the strategy",
}


class Results(NamedTuple):
    samples: list[Sample]
    columns: list[tuple[str, str]]  # each header, and how it was read
    notes: list[str]


def read_results(path: PathLike, given: Setting, games: int | None, columns: Mapping[str, str]) -> Results:
    """The samples in a file. Unless it says otherwise, a row is `games` games of the `given` setting."""
    return _Reader(path, given, games, columns).read()


class _Reader:
    """Equal rows are read once, and so are equal cells, which is what makes a million rows quick."""

    def __init__(self, path: PathLike, given: Setting, games: int | None, columns: Mapping[str, str]) -> None:
        self.given, self.games, self.rules = given, games, rules_of(given.game)
        self.headers = Headers(self.rules, columns)
        self.sheet = read_sheet(path, self.headers)
        self.rivals: dict[str, str] = {}  # by meaning, a second header that has it
        self.index = self._find_columns()
        distinct: dict[tuple[str, ...], int] = {}
        self.lines: list[int] = []  # where each distinct row first appears
        self.order: list[int] = []  # every row, as one of those
        pick = itemgetter(*self.index.values(), next(iter(self.index.values())))  # always a tuple
        for line, cells in self.sheet.rows():
            self.order.append(distinct.setdefault(pick(cells), len(distinct)))
            if len(distinct) > len(self.lines):
                self.lines.append(line)
        if not distinct:
            raise self.sheet.fault(self.sheet.header_line, "there are no results below the header")
        self.cells = dict(zip(self.index, zip(*distinct, strict=True), strict=False))
        self.point = self._decimal_mark()
        self.said: dict[str, str] = {}  # how each column that was used was read
        self.scores = self._scores()

    def read(self) -> Results:
        first = ("payoff", "mean") if self.scores or not route_for(self.given.game).may_cache else ()
        outcome = next(meaning for meaning in (*first, *OUTCOMES) if meaning in self.index)
        samples = self._each_game(outcome) if self._is_each_game(outcome) else self._each_setting(outcome)
        said = {self.index[meaning]: words for meaning, words in self.said.items()}
        columns = [(name, said.get(i, "not used")) for i, name in enumerate(self.sheet.header) if name]
        skipped = self.sheet.skipped
        notes = [f"Skipped {skipped} line{'s' * (skipped > 1)} of totals or remarks."] * bool(skipped)
        return Results(samples, columns, notes)

    def _find_columns(self) -> dict[str, int]:
        """Where each meaning is. A header that the user has mapped takes the place of any other."""
        names, line, given = self.sheet.header, self.sheet.header_line, self.headers.given
        for missing in given.keys() - set(map(plain, names)):
            raise self.sheet.fault(
                line, f"--column names {missing!r}, but the headers are {', '.join(names)}"
            )
        index: dict[str, int] = {}
        for i, name in enumerate(names):
            meaning = self.headers.meaning(name)
            if meaning == "ignore" or (meaning in given.values() and plain(name) not in given):
                continue
            if index.setdefault(meaning, i) != i:
                self.rivals[meaning] = name
        if set(given.values()) & set(OUTCOMES):
            return {m: i for m, i in index.items() if m not in OUTCOMES or m in given.values()}
        return index

    def _decimal_mark(self) -> str | None:
        marks = set()
        for meaning in {"wins", "losses", "games", "rate", "mean", "payoff"} & self.cells.keys():
            marks |= decimal_marks(set(self.cells[meaning]), meaning in ("wins", "losses", "games"))
        if len(marks) == 1:
            return marks.pop()
        return "." if self.sheet.separator == "," else None

    def _scores(self) -> bool:
        """Whether the results are of `--goal score`, which decides how their numbers are read."""
        if not route_for(self.given.game).may_cache or "goal" not in self.rules:
            return False
        goals = self._column("goal", plain) if "goal" in self.index else [self.rules["goal"]]
        for goal, line in zip(goals, self.lines, strict=False):
            if {goal, goals[0]} == {"win", "score"}:
                raise self.sheet.fault(line, "rows of wins and rows of scores need a file each")
        return bool(goals[0] == "score")

    def _is_each_game(self, outcome: str) -> bool:
        if outcome != "wins":
            return outcome in ("result", "payoff")
        words = set(map(plain, set(self.cells[outcome])))
        if any(word in WON | LOST | YES | NO and word.isalpha() for word in words):
            return True
        counted = self.games or {"games", "losses"} & self.index.keys()
        return words <= YES | NO and (not counted or plain(self._header(outcome)) in WON)

    def _each_game(self, outcome: str) -> list[Sample]:
        payoffs = self._column(outcome, self._payoff if outcome == "payoff" else _result)
        self.said[outcome] = _SAID["payoff" if outcome == "payoff" else "result"]
        settings = self._settings(ignoring="aces")  # in a single game that is the player's choice
        games, totals = Counter[Setting](), defaultdict[Setting, Fraction](Fraction)
        for row, count in Counter(self.order).items():
            games[settings[row]] += count
            totals[settings[row]] += count * payoffs[row]
        self._refuse_outcomes_as_rules(payoffs)
        if self.games and self.games != len(self.order) and set(games.values()) != {self.games}:
            raise FileError(
                f"{self.sheet.path} has {len(self.order):,} games, one a row, not --games {self.games}"
            )
        where = f"{self.sheet.path}: "
        return [Sample(s, n, float(totals[s]), 0, outcome != "payoff", where) for s, n in games.items()]

    def _refuse_outcomes_as_rules(self, payoffs: list[Any]) -> None:
        """A column of "rounds" may be those that a game lasted. Then every win has the same number."""
        for rule in {"rounds", "lives"} & self.said.keys() - set(self.headers.given.values()):
            winning = {cell for cell, payoff in zip(self.cells[rule], payoffs, strict=True) if payoff}
            if len(winning) <= 1 < len(set(self.cells[rule])):
                name = self._header(rule)
                raise self.sheet.fault(
                    self.sheet.header_line,
                    f"{name!r} may be a rule or how far a game went; "
                    f"say which with --column {name}={rule} or --column {name}=ignore",
                )

    def _each_setting(self, outcome: str) -> list[Sample]:
        wins = self._column("wins", self._count) if outcome == "wins" else None
        games = self._games(wins)
        totals = [(float(won), 0.0) for won in wins] if wins else self._totals(outcome, games)
        rows = zip(self._settings(), games, totals, self.lines, strict=True)
        samples = [
            Sample(setting, count, total, slack, bool(wins), f"{self.sheet.path}, line {line}: ")
            for setting, count, (total, slack), line in rows
        ]
        return [samples[row] for row in self.order]

    def _games(self, wins: list[int] | None) -> list[int]:
        if "games" in self.index:
            games = self._column("games", self._count)
        elif wins and "losses" in self.index:
            games = [won + lost for won, lost in zip(wins, self._column("losses", self._count), strict=True)]
        elif self.games:
            return [self.games] * len(self.lines)
        else:
            problem = "no column gives the number of games; give --games N, or --column HEADER=games"
            raise self.sheet.fault(self.sheet.header_line, problem)
        for count, line in zip(games, self.lines, strict=True):
            if not count:
                raise self.sheet.fault(line, "no games were played")
            if self.games not in (None, count):
                raise self.sheet.fault(line, f"the row has {count:,} games, but --games is {self.games:,}")
        return games

    def _totals(self, outcome: str, games: list[int]) -> list[tuple[float, float]]:
        """Spreadsheets drop trailing zeros, so a mean is as precise as the rest of its column suggests."""
        is_share = outcome == "rate" and not self.scores
        numbers = self._column(outcome, lambda text: self._mean(text, is_share))
        means = dict(zip(self.cells[outcome], numbers, strict=True))
        bare = [text for text in means if "%" not in text]
        large = route_for(self.given.game).may_cache and sum(means[text] > 1 for text in bare) > len(bare) / 2
        if is_share and (large or is_percent(self._header(outcome))):
            means |= {text: means[text].scaleb(-2) for text in bare}
            self.said[outcome] = "the percentage of games won"
        decimals = max(map(places, means.values()))
        digits = max(len(mean.as_tuple().digits) for mean in means.values())
        read = {
            text: (
                float(mean),
                rounding(mean, min(decimals, digits - 1 - mean.adjusted()) if mean else decimals),
            )
            for text, mean in means.items()
        }
        rows = zip(map(read.__getitem__, self.cells[outcome]), games, strict=True)
        return [(mean * count, slack * count) for (mean, slack), count in rows]

    def _settings(self, ignoring: str = "") -> list[Setting]:
        values: dict[str, list[Any]] = {}
        for rule in self.rules:
            if rule in self.index and (rule != ignoring or rule in self.headers.given.values()):
                values[rule] = self._column(rule, partial(self._rule, rule))
        if "strategy" in self.index and not self._is_label(self.cells["strategy"]):
            values["strategy"] = self._column("strategy", self._strategy)
        made, game, strategy = {(): self.given}, self.given.game, self.given.strategy
        keys = list(zip(*values.values(), strict=True)) if values else [()] * len(self.lines)
        for key, line in zip(keys, self.lines, strict=True):
            if key not in made:
                changes = dict(zip(values, key, strict=True))
                name = changes.pop("strategy", strategy.name)
                try:
                    with users_code(game, "making the game"):
                        changed = replace(game, **changes) if changes else game  # type: ignore[type-var]
                    played = strategy if name == strategy.name else name
                    made[key] = Setting(changed, strategy_for(changed, played))
                except ValueError as error:
                    hint = "if a column is not a setting, use --column HEADER=ignore"
                    raise self.sheet.fault(line, f"{error}; {hint}") from None
        return [made[key] for key in keys]

    def _is_label(self, names: tuple[str, ...]) -> bool:
        """One unknown name throughout is just what the author calls the strategy that was given."""
        alone = len(set(names)) == 1 and "strategy" not in self.rivals
        return alone and self._strategy(names[0]) not in strategies_of(self.given.game)

    def _column(self, meaning: str, read: Callable[[str], T]) -> list[T]:
        if meaning in self.rivals:
            problem = f"{self._header(meaning)!r} and {self.rivals[meaning]!r} both look like {meaning}"
            raise self.sheet.fault(
                self.sheet.header_line, f"{problem}; choose one with --column HEADER={meaning}"
            )
        values = {}
        for text, line in zip(self.cells[meaning], self.lines, strict=True):
            if text not in values:
                try:
                    if not text:
                        raise NextcardError("the cell is empty")
                    values[text] = read(from_cell(text))
                except ValueError as error:
                    raise self.sheet.fault(line, f"under {self._header(meaning)!r}, {error}") from None
        self.said[meaning] = _SAID.get(meaning) or f"the rule --{meaning.replace('_', '-')}"
        return [values[text] for text in self.cells[meaning]]

    def _header(self, meaning: str) -> str:
        return self.sheet.header[self.index[meaning]]

    def _count(self, text: str) -> int:
        count = int(text if text.isdecimal() and len(text) < 20 else read_number(text, True, self.point))
        if not 0 <= count <= MOST_GAMES:
            raise ValueError(f"{text!r} is not a count from 0 to 10^15")
        return count

    def _mean(self, text: str, is_share: bool) -> Decimal:
        """A share is never in the thousands, so its only mark is its decimal mark."""
        return read_number(text, False, ("," if "," in text else ".") if is_share else self.point)

    def _payoff(self, text: str) -> Fraction:
        if re.fullmatch(r"-?\d{1,60}/[1-9]\d{0,60}", text):
            return Fraction(text)
        return Fraction(read_number(text, False, self.point))

    def _strategy(self, text: str) -> str:
        return _spelt(text, [self.given.strategy.name, *strategies_of(self.given.game)])

    def _rule(self, rule: str, text: str) -> object:
        game, like, word = self.given.game, self.rules[rule], plain(text)
        if isinstance(like, bool):
            if word not in YES | NO:
                raise ValueError(f"{text!r} is not true or false")
            return word in YES
        if isinstance(like, tuple):
            if word != "none" and not re.fullmatch(r"[\d\s,;+()\[\]]+", word):
                raise ValueError(f"{text!r} is not a list of numbers, or none")
            return tuple(map(int, re.findall(r"\d+", word)))
        if isinstance(like, Fraction | float):
            return type(like)(self._payoff(text))
        if not route_for(game).may_cache and (isinstance(like, str) or word[:1].isalpha()):
            return _spelt(text, [like, *choices(game, rule)])  # the user's own words may have capitals
        return word if word[:1].isalpha() else int(read_number(text, True, self.point))


def _spelt(text: str, known: Sequence[object]) -> str:
    """The known name that `text` is, in any letter case and with any separator; or else the text."""
    names = [name for name in known if isinstance(name, str)]
    alike = (name for name in names if plain(name.replace("-", " ")) == plain(text.replace("-", " ")))
    return text if text in names else next(alike, text)


def _result(text: str) -> Fraction:
    word = plain(text).replace("-", " ") if text[0].isalpha() else text
    if word not in WON | YES | LOST | NO:
        raise ValueError(f"{text[:40]!r} is not a result such as win, loss, 1 or 0")
    return Fraction(word in WON | YES)
