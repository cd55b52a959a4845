"""A sheet's columns by their meanings, and their cells as counts, payoffs, cards, rules and strategies."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import chain, islice
from typing import Any, TypeVar

from montecarlo.checking.games.choice import figures_for
from montecarlo.checking.nearby import choices
from montecarlo.checking.reading.headers import NO, OUTCOMES, YES, Headers, plain
from montecarlo.checking.reading.numerals import decimal_marks, read_number
from montecarlo.checking.samples import Claim
from montecarlo.simulation import MOST_GAMES
from solver.base.errors import FileError, NextcardError, TooLargeError
from solver.base.files import from_cell
from solver.base.reading import HEAD, Row, Sheet
from solver.base.settings import Settings
from solver.engine.route import route_for
from solver.model.game import rules_of, users_code
from solver.model.strategy import strategies_of, strategy_for

T = TypeVar("T")
MOST_ROWS = 1_000_000  # that are kept: a row for each setting, or the different rows for one game
ROW_BYTES = 1000
_SAID = {
    "wins": "the games won",
    "losses": "the games lost",
    "games": "the games played",
    "rate": "the share of games won",
    "mean": "the mean payoff",
    "result": "whether the game was won",
    "payoff": "the game's payoff",
    "strategy": "the strategy",
    "history": "the game's moves and cards",
}


class Columns:
    """Equal cells are read once. `head` holds the first rows, which settle how the rest are read."""

    def __init__(
        self, sheet: Sheet, rows: Iterator[Row], headers: Headers, claimed: Claim, settings: Settings
    ) -> None:
        self.sheet, self.headers, self.claimed, self.settings = sheet, headers, claimed, settings
        self.rules, self.figures = rules_of(claimed.game), figures_for(claimed, settings)
        self.rivals: dict[str, str] = {}  # by meaning, a second header that has it
        self.index = self._find()
        self.head = list(islice(rows, HEAD))
        self.rows = chain(self.head, rows)
        if not self.head:
            raise self.fault("there are no results below the header")
        self.point: str | None = None
        self.find_decimal_mark(self.head)
        self.said: dict[str, str] = {}  # how each column that was used was read
        self._values: dict[tuple[str, str], Any] = {}
        self._claims: dict[tuple[tuple[str, Any], ...], Claim] = {}

    def __contains__(self, meaning: str) -> bool:
        return meaning in self.index

    def header(self, meaning: str) -> str:
        return self.sheet.header[self.index[meaning]]

    def is_mapped(self, meaning: str) -> bool:
        """Whether the user said which column has it."""
        return meaning in self.headers.given.values()

    def cells(self, meaning: str, rows: Iterable[Row]) -> list[str]:
        return [cells[self.index[meaning]] for _, cells in rows]

    def fault(self, problem: str) -> FileError:
        return self.sheet.fault(self.sheet.header_line, problem)

    def report(self) -> list[tuple[str, str]]:
        said = {self.index[meaning]: words for meaning, words in self.said.items()}
        return [(name, said.get(i, "not used")) for i, name in enumerate(self.sheet.header) if name]

    def all_rows(self) -> list[Row]:
        rows: list[Row] = []
        for row in self.rows:
            rows.append(row)
            self.make_room(len(rows))
        self.find_decimal_mark(rows)
        return rows

    def make_room(self, kept: int) -> None:
        if kept > MOST_ROWS:
            raise TooLargeError(
                f"{self.sheet.name} has more than {MOST_ROWS:,} rows that cannot be added up; split it"
            )
        if kept % 10_000 == 0:
            self.settings.require(kept * ROW_BYTES, f"reading {self.sheet.name}", "fewer rows", at_least=True)

    def find_decimal_mark(self, rows: Sequence[Row]) -> None:
        marks = set()
        for meaning in {"wins", "losses", "games", "rate", "mean", "payoff"} & self.index.keys():
            marks |= decimal_marks(set(self.cells(meaning, rows)), meaning in ("wins", "losses", "games"))
        usual = "." if self.sheet.separator == "," else None
        self.point = marks.pop() if len(marks) == 1 else usual

    def use(self, meaning: str) -> int:
        """The place of a column that is needed."""
        if meaning in self.rivals:
            problem = f"{self.header(meaning)!r} and {self.rivals[meaning]!r} both look like {meaning}"
            raise self.fault(f"{problem}; choose one with --column HEADER={meaning}")
        if meaning in self.rules and meaning not in _SAID:
            self.said.setdefault(meaning, f"the rule --{meaning.replace('_', '-')}")
        self.said.setdefault(meaning, _SAID.get(meaning, f"the {meaning.replace('_', ' ')}"))
        return self.index[meaning]

    def value(self, meaning: str, row: Row, read: Callable[[str], T], keep: bool = True) -> T:
        line, cells = row
        key = meaning, cells[self.index[meaning]]
        if keep and key in self._values:
            return self._values[key]  # type: ignore[no-any-return]
        self.use(meaning)
        try:
            if not key[1]:
                raise NextcardError("the cell is empty")
            value = self._values[key] = read(from_cell(key[1]))
        except ValueError as error:
            raise self.sheet.fault(line, f"under {self.header(meaning)!r}, {error}") from None
        return value

    def card(self, meaning: str, row: Row, claim: Claim) -> str:
        """The deck depends on the row's rules."""
        return self.value(meaning, row, figures_for(claim, self.settings).card, keep=False)

    def count(self, text: str) -> int:
        count = int(text if text.isdecimal() and len(text) < 20 else read_number(text, True, self.point))
        if not 0 <= count <= MOST_GAMES:
            raise ValueError(f"{text!r} is not a count from 0 to 10^15")
        return count

    def payoff(self, text: str) -> Fraction:
        if re.fullmatch(r"-?\d{1,60}/[1-9]\d{0,60}", text):
            return Fraction(text)
        return Fraction(read_number(text, False, self.point))

    def claim_columns(self, one_game: bool) -> list[str]:
        """The columns that give a row's rules and strategy."""
        chosen = [rule for rule in self.figures.chosen if one_game and not self.is_mapped(rule)]
        rules = [rule for rule in self.rules if rule in self and rule not in (*chosen, *_SAID)]
        return [*rules, "strategy"] if "strategy" in self else rules

    def claim(self, row: Row, meanings: Sequence[str]) -> Claim:
        key = tuple((name, self.value(name, row, partial(self._setting, name))) for name in meanings)
        if key not in self._claims:
            self._claims[key] = self._new_claim(row[0], dict(key))
        return self._claims[key]

    def is_chance(self, claim: Claim) -> bool | None:
        """None if only solving would tell."""
        declared = route_for(claim.game).payoff_range(claim.game)
        return declared and declared.is_chance

    def _find(self) -> dict[str, int]:
        """Where each meaning is. A header that the user has mapped takes the place of any other."""
        names, given = self.sheet.header, self.headers.given
        for missing in given.keys() - set(map(plain, names)):
            raise self.fault(f"--column names {missing!r}, but the headers are {', '.join(names)}")
        index: dict[str, int] = {}
        for i, name in enumerate(names):
            meaning = self.headers.meaning(name)
            if meaning == "ignore" or (self.is_mapped(meaning) and plain(name) not in given):
                continue
            if index.setdefault(meaning, i) != i:
                self.rivals[meaning] = name
        if any(map(self.is_mapped, OUTCOMES)):
            return {name: i for name, i in index.items() if name not in OUTCOMES or self.is_mapped(name)}
        return index

    def _new_claim(self, line: int, changes: dict[str, Any]) -> Claim:
        game, strategy = self.claimed.game, self.claimed.strategy
        name = changes.pop("strategy", strategy.name)
        if name == self._label():
            self.said["strategy"], name = "not used", strategy.name
        if not changes and name == strategy.name:
            return self.claimed
        try:
            with users_code(game, "making the game"):
                changed = replace(game, **changes) if changes else game  # type: ignore[type-var]
            return Claim(changed, strategy_for(changed, strategy if name == strategy.name else name))
        except ValueError as error:
            blamed = [self.header(rule) for rule in getattr(error, "rules", ()) if rule in changes]
            hint = f"if a column is not a setting, use --column {next(iter(blamed), 'HEADER')}=ignore"
            raise self.sheet.fault(line, f"{error}; {hint}") from None

    def _label(self) -> str | None:
        """One unknown name throughout is just what the author calls the strategy that was given."""
        if "strategy" not in self:
            return None
        names = {self._setting("strategy", from_cell(cell)) for cell in self.cells("strategy", self.head)}
        name = names.pop()
        return None if names or name in strategies_of(self.claimed.game) else str(name)

    def _setting(self, name: str, text: str) -> object:
        game, word = self.claimed.game, plain(text)
        if name == "strategy":
            return _spelt(text, [self.claimed.strategy.name, *strategies_of(game)])
        like = self.rules[name]
        if isinstance(like, bool):
            if word not in YES | NO:
                raise ValueError(f"{text!r} is not true or false")
            return word in YES
        if isinstance(like, tuple):
            if word != "none" and not re.fullmatch(r"[\d\s,;+()\[\]./]+", word):
                raise ValueError(f"{text!r} is not a list of numbers, or none")
            numbers = map(self.payoff, re.findall(r"[\d./]+", word))
            return tuple(int(number) if number.denominator == 1 else number for number in numbers)
        if isinstance(like, Fraction | float):
            return type(like)(self.payoff(text))
        if isinstance(like, str) or word[:1].isalpha():
            spelt = _spelt(text, [like, *choices(game, name)])
            is_declared = route_for(game).payoff_range(game) is not None
            return spelt.lower() if is_declared else spelt  # the user's own words may have capitals
        return int(read_number(text, True, self.point))


def _spelt(text: str, known: Sequence[object]) -> str:
    """The known name that `text` is, in any letter case and with any separator; or else the text."""
    names = [name for name in known if isinstance(name, str)]
    alike = (name for name in names if plain(name.replace("-", " ")) == plain(text.replace("-", " ")))
    return text if text in names else next(alike, text)
