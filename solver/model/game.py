"""The game protocol: all that the general engine knows about any game."""

from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, is_dataclass
from fractions import Fraction
from numbers import Integral, Rational
from typing import Any, Protocol, TypeVar

from solver.base.errors import GameError, NextcardError, one_line

T = TypeVar("T")
State = Any  # any hashable value that holds what the player knows


@dataclass(frozen=True, slots=True)
class Decision:
    """The player picks a move: its name, and the state that it leads to."""

    moves: Mapping[str, State]


@dataclass(frozen=True, slots=True)
class Draw:
    """Chance picks a card: its name, its whole-number weight, and the state that it leads to."""

    cards: Mapping[str, tuple[int, State]]


@dataclass(frozen=True, slots=True)
class End:
    """The game is over. A payoff of 1 for a win and 0 for a loss makes the value a chance to win."""

    payoff: int | Fraction
    how: str = ""


Step = Decision | Draw | End


class Game(Protocol):
    """A one-player game of chance.

    It may also have `reduce(state)`, a hashable key shared only by states that play alike;
    `describe(state)`, a state in words; `read(word)`, the name of a move or card as typed;
    and `why_not(state, name)`, the reason that it cannot come next.
    """

    def start(self) -> State: ...

    def step(self, state: Any, /) -> Step: ...


def rule(default: T, meaning: str) -> T:
    """A field of a game. The command makes an option of it."""
    return field(default=default, metadata={"meaning": meaning})


def name_of(game: Game) -> str:
    return str(getattr(game, "name", type(game).__name__))


def rules_of(game: Game) -> dict[str, Any]:
    """Every rule by its Python name: the fields, if the game is a dataclass."""
    return {field.name: getattr(game, field.name) for field in fields(game)} if is_dataclass(game) else {}


def option_text(game: Any, rule: str, value: object) -> str:
    """One rule as it is typed on the command line."""
    if "meaning" not in game.__dataclass_fields__[rule].metadata:  # a field of the user's own
        return f"--set {rule}={value}"
    option = "--" + rule.replace("_", "-")
    if isinstance(value, bool):
        return option if value else f"(without {option})"
    return f"{option} {value_text(value)}"


def value_text(value: object) -> str:
    return ",".join(map(str, value)) or "none" if isinstance(value, tuple) else str(value)


def title_of(game: Game, without: Container[str] = ()) -> str:
    """The game as it is typed on the command line, without the rules that are at their defaults."""
    defaults: dict[str, object] = (
        {field.name: field.default for field in fields(game)} if is_dataclass(game) else {}
    )
    rules = [(rule, value) for rule, value in rules_of(game).items() if rule not in without]
    changed = [option_text(game, rule, value) for rule, value in rules if value != defaults[rule]]
    return " ".join([name_of(game), *changed])


def describe(game: Game, state: State) -> str:
    return " ".join(str(ask(game, "describe", state)).split()) if hasattr(game, "describe") else repr(state)


def checked(game: Game) -> Game:
    if isinstance(game, type):
        raise GameError(f"{game.__name__} is a class: call it, as in {game.__name__}(), to make a game")
    if not (hasattr(game, "start") and hasattr(game, "step")):
        raise GameError(f"{game!r} is not a game: give an object with start() and step(state)")
    return game


def start_of(game: Game) -> State:
    return ask(checked(game), "start")


def key_of(game: Game, state: State) -> Any:
    return ask(game, "reduce", state) if hasattr(game, "reduce") else state


def step_of(game: Game, state: State) -> Step:
    """`game.step(state)`, held to the protocol. Cards of weight 0 are dropped."""
    step = ask(game, "step", state)
    if isinstance(step, Draw):
        return _checked_draw(game, state, step)
    if isinstance(step, Decision):
        if not isinstance(step.moves, Mapping) or not step.moves:
            raise _fault(game, state, "a decision needs a mapping with at least one move")
        if not all(isinstance(move, str) for move in step.moves):
            return Decision({str(move): after for move, after in step.moves.items()})
    elif not isinstance(step, End):
        raise _fault(game, state, f"step must return a Decision, Draw or End, not {step!r}")
    else:
        return End(_checked_payoff(game, state, step.payoff), str(step.how))
    return step


def _checked_payoff(game: Game, state: State, payoff: Any) -> int | Fraction:
    if not isinstance(payoff, Rational):
        raise _fault(game, state, f"a payoff must be an int or a Fraction, not {payoff!r}")
    top, bottom = int(payoff.numerator), int(payoff.denominator)  # numpy's integers would overflow
    if abs(top) > bottom * 10**100:
        raise _fault(game, state, "a payoff must be at most 10^100 in size")
    return top if bottom == 1 else Fraction(top, bottom)


def following(game: Game, state: State) -> dict[str, State]:
    """Each move or card that can come next, and the state that it leads to."""
    step = step_of(game, state)
    if isinstance(step, Draw):
        return {card: after for card, (_, after) in step.cards.items()}
    return dict(step.moves) if isinstance(step, Decision) else {}


def _checked_draw(game: Game, state: State, draw: Draw) -> Draw:
    try:
        weights = [weight for weight, _ in draw.cards.values()]
    except (AttributeError, TypeError, ValueError):
        raise _fault(game, state, "a draw must map each card to (weight, next state)") from None
    if weights and all(type(w) is int and w > 0 for w in weights) and all(type(c) is str for c in draw.cards):
        return draw
    if not all(isinstance(weight, Integral) and weight >= 0 for weight in weights) or not any(weights):
        raise _fault(game, state, f"weights must be whole numbers, 0 or more and not all 0, not {weights}")
    return Draw({str(card): (int(weight), after) for card, (weight, after) in draw.cards.items() if weight})


def ask(game: Game, method: str, *given: object) -> Any:
    """Call a method of the protocol."""
    try:
        return getattr(game, method)(*given)
    except Exception:  # only now, since this is the engine's inner loop
        with users_code(game, f"{method}({', '.join(map(repr, given))})"):
            raise


@contextmanager
def users_code(game: Game, what: str) -> Iterator[None]:
    """Whatever a game's own code raises becomes a `GameError` of one line."""
    try:
        yield
    except (NextcardError, MemoryError):
        raise
    except Exception as error:
        raise GameError(f"{name_of(game)}: {what} raised {one_line(error)}") from error


def unhashable(state: State) -> GameError:
    return GameError(
        f"the state {state!r} is not hashable; use tuples and frozensets, not lists, sets or dicts"
    )


def _fault(game: Game, state: State, problem: str) -> GameError:
    return GameError(f"{name_of(game)}, at {describe(game, state)}: {problem}")
