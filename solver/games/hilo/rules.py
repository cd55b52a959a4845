"""The rules of higher or lower, on the game protocol. This file is their specification."""

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar, Literal, NamedTuple

from solver.base.errors import HistoryError, RulesError, one_of, whole_number
from solver.model.built_in import WON_OR_LOST, BuiltIn, PayoffRange
from solver.model.cards import listable, rank_name, read_card, words
from solver.model.game import rule
from solver.model.steps import Decision, Draw, End, Step
from solver.model.strategy import Strategy

MOVES = ("keep", "swap", "aces-high", "aces-low", "higher", "lower")
ENDINGS = ("win", "wrong call", "tie")
OPENING = ("deal", "offer", "swap", "aces")


class Position(NamedTuple):
    """What the player knows.

    `phase` is a decision (offer, aces, call); a card about to be turned (deal, swap, higher, lower);
    or how the game ended (win, wrong call, tie).
    """

    phase: str
    unseen: tuple[int, ...]  # how many of each rank can come next, aces first
    showing: int  # a rank; the ace is 1, and 0 is no card yet
    aces: str  # low, high, or choose while undeclared
    calls: int  # calls made
    lives: int
    score: int  # right calls, counted only when they are the goal

    def height(self, rank: int) -> int:
        return len(self.unseen) + 1 if rank == 1 and self.aces == "high" else rank

    @property
    def place(self) -> int:
        """How many ranks lie below the card showing."""
        return self.height(self.showing) - 1 - (self.aces == "high")

    @property
    def ordered(self) -> tuple[int, ...]:
        """The unseen counts, lowest rank first."""
        return self.unseen[1:] + self.unseen[:1] if self.aces == "high" else self.unseen

    @property
    def below(self) -> int:
        return sum(self.ordered[: self.place])

    @property
    def above(self) -> int:
        return sum(self.ordered[self.place + 1 :])


@dataclass(frozen=True)
class HigherLower(BuiltIn):
    """Call each next card higher or lower than the one showing. docs/rules.md explains each rule."""

    name: ClassVar[str] = "hilo"

    ranks: int = rule(13, "Ranks in the deck.")
    suits: int = rule(4, "Suits in the deck.")
    rounds: int | Literal["all"] = rule(5, "Calls to make, or all.")
    aces: Literal["choose", "low", "high"] = rule("choose", "choose, low or high.")
    swap_before: tuple[int, ...] = rule((1,), "The calls before which a swap is offered: 1,5 or none.")
    ties: Literal["lose", "win", "push"] = rule("lose", "What an equal rank does: lose, win or push.")
    lives: int = rule(1, "Wrong calls that end the game.")
    replace: Literal["none", "all", "previous"] = rule("none", "Cards put back: none, all or previous.")
    goal: Literal["win", "score"] = rule("win", "win, or score: the expected number of right calls.")

    def __post_init__(self) -> None:
        for name, least in (("ranks", 2), ("suits", 1), ("lives", 1)):
            object.__setattr__(self, name, whole_number(name, getattr(self, name), least))
        object.__setattr__(self, "swap_before", _calls(self.swap_before))
        one_of("aces", self.aces, "choose", "low", "high")
        one_of("ties", self.ties, "lose", "win", "push")
        one_of("replace", self.replace, "none", "all", "previous")
        one_of("goal", self.goal, "win", "score")
        if self.rounds != "all":
            most = self.cards - 1 if self.replace == "none" else None
            object.__setattr__(self, "rounds", whole_number("rounds", self.rounds, 1, most))
        elif self.replace != "none":
            raise RulesError(
                f"--rounds all needs --replace none: with {self.replace} the deck never runs out"
            )
        if self.goal == "score" and self.lives > 1:
            raise RulesError("--goal score plays every round whatever happens, so --lives must be 1")

    @property
    def cards(self) -> int:
        return self.ranks * self.suits

    @property
    def last_call(self) -> int:
        return self.cards - 1 if self.rounds == "all" else self.rounds

    @property
    def payoff_range(self) -> PayoffRange:
        return WON_OR_LOST if self.goal == "win" else PayoffRange(0, self.last_call)

    def nearby(self, rule: str) -> list[object] | None:
        if rule == "rounds":
            return [self.last_call - 1, self.last_call + 1]
        if rule != "swap_before":
            return None
        calls = self.swap_before
        shifted = [tuple(sorted({*calls, call + step} - {call})) for call in calls for step in (-1, 1)]
        fewer = [tuple(other for other in calls if other != call) for call in calls]
        every = tuple(range(1, min(self.last_call, 12) + 1))
        return list(dict.fromkeys([(), (1,), *fewer, *shifted, every]))

    @property
    def strategies(self) -> dict[str, Strategy]:
        from solver.games.hilo.strategies import STRATEGIES

        return STRATEGIES

    def start(self) -> Position:
        return Position(
            "deal", (self.suits,) * listable(self.ranks, "--ranks"), 0, self.aces, 0, self.lives, 0
        )

    def step(self, at: Position) -> Step:
        match at.phase:
            case "offer":
                return Decision({"keep": _ready(at), "swap": at._replace(phase="swap")})
            case "aces":
                return Decision(
                    {f"aces-{way}": at._replace(phase="call", aces=way) for way in ("high", "low")}
                )
            case "call":
                return Decision({call: at._replace(phase=call) for call in ("higher", "lower")})
            case "deal" | "swap" | "higher" | "lower":
                cards = enumerate(at.unseen, 1)
                return Draw(
                    {rank_name(rank): (count, self._turn(at, rank)) for rank, count in cards if count}
                )
        return End(at.score if self.goal == "score" else int(at.phase == "win"), at.phase)

    def _turn(self, at: Position, rank: int) -> Position:
        """The position after a card of this rank is turned."""
        deck = list(at.unseen) if self.replace == "none" else [self.suits] * self.ranks
        deck[rank - 1] -= self.replace != "all"
        tie, calls, lives, score = rank == at.showing, at.calls, at.lives, at.score
        same_round = at.phase == "swap" or (tie and self.ties == "push")
        if at.phase != "deal" and not same_round:
            rose = at.height(rank) > at.height(at.showing)
            right = self.ties == "win" if tie else rose == (at.phase == "higher")
            calls += 1
            if self.goal == "score":
                score += right
            else:
                lives -= not right
        if not lives:
            phase = "tie" if tie else "wrong call"
        elif calls == self.last_call or not any(deck):
            phase = "win"
        elif calls + 1 in self.swap_before and not same_round:
            phase = "offer"
        else:
            phase = "aces" if at.aces == "choose" else "call"
        return Position(phase, tuple(deck), rank, at.aces, calls, lives, score)

    def reduce(self, at: Position) -> Hashable:
        """After the opening only order matters: squeeze out spent ranks, and merge mirror images."""
        if at.phase in ENDINGS:
            return at.phase, at.calls, at.score
        if at.calls == 0 and at.phase in OPENING:
            return at
        ordered, place = at.ordered, at.place
        below, above = tuple(filter(None, ordered[:place]))[::-1], tuple(filter(None, ordered[place + 1 :]))
        if at.phase == "lower" or (at.phase != "higher" and above < below):
            below, above = above, below
        phase = "higher" if at.phase == "lower" else at.phase
        return phase, below, ordered[place], above, at.calls, at.lives, at.score

    def describe(self, at: Position) -> str:
        if at.phase == "deal":
            return "the start"
        gone = [self.suits - count - (rank == at.showing) for rank, count in enumerate(at.unseen, 1)]
        seen = " ".join(rank_name(rank) for rank, count in enumerate(gone, 1) for _ in range(count))
        parts = [
            f"{rank_name(at.showing)} showing",
            seen and f"{seen} gone",
            at.aces != "choose" and f"aces {at.aces}",
            self.lives > 1 and f"{at.lives} of {self.lives} lives",
            self.goal == "score" and f"{at.score} right",
            f"call {at.calls + 1}" if at.phase == "call" else False,
            f"swap offered before call {at.calls + 1}" if at.phase == "offer" else False,
        ]
        return ", ".join(str(part) for part in parts if part)

    def read(self, word: str) -> str:
        move = word.strip().lower().replace("_", "-").replace(" ", "-")
        return move if move in MOVES else rank_name(read_card(word, self.ranks)[0])

    def why_not(self, at: Position, name: str) -> str | None:
        if name not in MOVES and at.phase in ("deal", "swap", "higher", "lower"):
            return f"no {name} is left to turn: the deck has {self.suits} of each rank"
        return None

    def position(
        self, seen: str | Iterable[str], call: int | None = None, lives_left: int | None = None
    ) -> Position:
        """The position after these cards, the last of them showing, with `call` to be made next.

        By default no swap was made and no life lost. Right calls are scored from here on.
        """
        ranks = [read_card(word, self.ranks)[0] for word in words(seen)]
        if not ranks:
            raise HistoryError("--seen needs at least the card showing")
        gone = Counter(ranks if self.replace == "none" else ranks[-1:] if self.replace == "previous" else [])
        if over := [rank_name(rank) for rank, count in gone.items() if count > self.suits]:
            raise HistoryError(f"--seen has more of {over[0]} than the deck's {self.suits}")
        pushed = [self.ties == "push" and rank == before for before, rank in pairwise(ranks)]
        moves = len(ranks) - 1 - sum(pushed)  # calls and swaps
        calls = moves if call is None else whole_number("call", call, 1, self.last_call) - 1
        offers, swaps = sum(n <= calls + 1 for n in self.swap_before), moves - calls
        if self.replace == "none" and not 0 <= swaps <= offers:
            raise HistoryError(f"call {calls + 1} cannot come after {len(ranks)} cards")
        if calls >= self.last_call or gone.total() == self.cards:
            raise HistoryError(f"the game is over after {len(ranks)} cards, unless --call says otherwise")
        if calls and self.aces == "choose":
            raise HistoryError("after the first call, say how aces were declared: --aces low or --aces high")
        lives = (
            self.lives
            if lives_left is None
            else whole_number("lives-left", lives_left, max(1, self.lives - calls), self.lives)
        )
        unseen = tuple(self.suits - gone[rank] for rank in range(1, listable(self.ranks, "--ranks") + 1))
        at = Position("offer", unseen, ranks[-1], self.aces, calls, lives, 0)
        offered = calls + 1 in self.swap_before and swaps < offers and not any(pushed[-1:])
        return at if offered else _ready(at)


def _ready(at: Position) -> Position:
    return at._replace(phase="aces" if at.aces == "choose" else "call")


def _calls(given: object) -> tuple[int, ...]:
    """The calls of `swap_before`, from a tuple, one number, "1,5", "none" or None."""
    if given is None or given == "none":
        return ()
    if isinstance(given, str):
        numbers = [word.strip() for word in given.split(",")]
        if not all(word.isascii() and word.isdigit() and len(word) < 19 for word in numbers):
            raise RulesError(f"--swap-before must be call numbers such as 1,5, or none, not {given!r}")
        given = map(int, numbers)
    calls = given if isinstance(given, Iterable) else [given]
    return tuple(sorted({whole_number("swap-before", call, 1) for call in calls}))
