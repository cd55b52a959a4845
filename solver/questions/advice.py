"""`advise`: every best move at a position, and the value of each legal one."""

from collections.abc import Iterable, Mapping
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from typing import Any, Unpack

from solver.base.errors import HistoryError
from solver.base.number import Number
from solver.base.settings import Options
from solver.model.cards import words
from solver.model.game import Game, ask, title_of
from solver.model.positions import describe, following, settled, start_of
from solver.model.result import Result, Table, listed
from solver.model.steps import Decision, End, State
from solver.questions.policy import Policy


@dataclass(frozen=True)
class Advice(Result):
    position: str
    best: tuple[str, ...]
    moves: Mapping[str, Number]  # best first

    def tables(self) -> list[Table]:
        top, alike = self.moves[self.best[0]], dict[Number, list[str]]()
        for move, value in self.moves.items():
            alike.setdefault(value, []).append(move)
        rows = [
            (" ".join(moves), v.digits(10), (top - v).digits(3), v.brief(30)) for v, moves in alike.items()
        ]
        title = f"{title_of(self.game)}: {self.position}"
        notes = [f"Best: {' '.join(self.best)}"]
        if looping := [move for move in alike[top] if move not in self.best]:
            notes.append(f"Worth as much, but could go round for ever: {' '.join(looping)}")
        return [Table(title, ("Move", "Value", "Cost", "Exactly"), rows, notes)]

    def to_rows(self) -> list[dict[str, Any]]:
        moves = self.moves.items()
        return [{**self.heading(), "move": m, "best": m in self.best, "value": v.to_json()} for m, v in moves]


def advise(
    game: Game, history: str | Iterable[str] = (), *, position: State = None, **options: Unpack[Options]
) -> Advice:
    """Advice after a `history` of moves and cards, from the start or from a `position`."""
    at, step, _ = settled(game, replay(game, history, position))
    if isinstance(step, End):
        raise HistoryError(f"the game is over ({step.how or f'payoff {step.payoff}'}), so there is no move")
    if not isinstance(step, Decision):
        raise HistoryError(f"a card is turned next, so add it to the history: {listed(list(step.cards), 14)}")
    policy = Policy(game, **options)
    moves = sorted(policy.values(at).items(), key=lambda pair: pair[1], reverse=True)
    return Advice(game, describe(game, at), policy.best(at), dict(moves))


def replay(game: Game, history: str | Iterable[str], position: State = None) -> State:
    """The position after some moves and cards, as people type them."""
    at = start_of(game) if position is None else position
    for number, word in enumerate(words(history), 1):
        try:
            at = following(game, at)[read(game, at, word)]
        except HistoryError as error:
            raise HistoryError(f"step {number} of the history: {error}") from None
    return at


def read(game: Game, at: State, word: str) -> str:
    """The name of the move or card that `word` means, if it can come next."""
    step, names = settled(game, at).step, following(game, at)
    if isinstance(step, End):
        raise HistoryError(f"the game was over before {word} ({step.how or f'payoff {step.payoff}'})")
    if word in names:
        return word
    typed, wordy = word.strip().casefold(), all(name.islower() for name in names)
    alike = [name for name in names if name.casefold() == typed.replace("_", "-").replace(" ", "-")]
    if wordy and typed and not alike:  # the start of a word will do, but never of a card's name
        alike = [name for name in names if any(part.startswith(typed) for part in name.split("-"))]
        if len(alike) > 1:
            raise HistoryError(f"{word} could be {' or '.join(alike)}")
    name = alike[0] if len(alike) == 1 else word
    if len(alike) != 1 and hasattr(game, "read"):
        with suppress(HistoryError) if wordy else nullcontext():
            name = str(ask(game, "read", word))
    if name in names:
        return name
    kind = "legal moves are" if isinstance(step, Decision) else "cards that can come are"
    reason = ask(game, "why_not", at, name) if hasattr(game, "why_not") else None
    raise HistoryError(reason or f"{word} cannot come here; the {kind} {listed(list(names), 14)}")
