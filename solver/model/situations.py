"""Asking a game's rules what happens next, and holding the answer to the protocol.

A *situation* is all that the rules know: a state of the game's own, or a step that stands in place of one.
"""

import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from numbers import Integral, Rational
from typing import Any

from solver.base.errors import GameError
from solver.model.cards import Card
from solver.model.game import Game, ask, checked, name_of, unhashable, users_code
from solver.model.steps import ABSENT, STEPS, Deal, Decision, Draw, End, Gain, Shuffle, State, Step

MOST_NESTED = 200  # steps in place, one inside another
_CARD = re.compile(r"\bCard\(rank=([0-9]+), suit=([0-9]+)\)")


@dataclass(frozen=True, slots=True)
class InPlace:
    """A step in place of a state. It is known by the last real state and the moves and cards since."""

    state: State  # ABSENT if `start` itself gave a step
    path: tuple[str | None, ...]  # None for a step with no name: a gain, a shuffle or an empty deck
    step: Step = field(compare=False, repr=False)


def first_situation(game: Game) -> State:
    start = placed(game, ABSENT, None, ask(checked(game), "start"))
    if not hasattr(game, "reduce"):  # whose keys may stand for states that are not hashable
        try:
            hash(start)
        except TypeError:
            raise unhashable(start) from None
    return start


def placed(game: Game, before: State, name: str | None, then: State) -> State:
    """The situation that `then` stands for, when the move or card `name` leads to it from `before`."""
    if not isinstance(then, STEPS):
        return then
    if isinstance(then, Decision):
        raise fault(game, before, "a Decision needs a state of its own; return it from step")
    if not isinstance(before, InPlace):
        return InPlace(before, (name,), then)
    if len(before.path) >= MOST_NESTED:
        raise fault(game, before.state, f"steps in place nest at most {MOST_NESTED} deep; go on to a state")
    return InPlace(before.state, (*before.path, name), then)


def rule_at(game: Game, situation: State) -> Step:
    """The step of a situation, checked. Names are text, and cards of weight 0 are dropped."""
    step = situation.step if isinstance(situation, InPlace) else ask(game, "step", situation)
    return checked_step(game, situation, step)


def checked_step(game: Game, situation: State, step: object) -> Step:
    match step:
        case Draw():
            return _checked_draw(game, situation, step)
        case Decision():
            return _checked_decision(game, situation, step)
        case End():
            return End(_checked_amount(game, situation, "a payoff", step.payoff), str(step.how))
        case Gain():
            return Gain(_checked_amount(game, situation, "a gain", step.amount), step.then)
        case Deal() if not callable(step.then):
            raise fault(game, situation, f"a Deal needs a function of the card, not {step.then!r}")
        case Deal() | Shuffle():
            return step
    kinds = "a Decision, Draw or End, or a Gain, Deal or Shuffle"
    raise fault(game, situation, f"step must return {kinds}, not {step!r}")


def dealt(game: Game, situation: State, deal: Deal, card: Hashable) -> State:
    """What the rules say follows a card: a state, or a step."""
    try:
        return deal.then(card)
    except (Exception, SystemExit):  # only now, since this is an inner loop
        with users_code(game, f"at {describe_situation(game, situation)}, dealing {card}"):
            raise


def when_empty(game: Game, situation: State, deal: Deal) -> State:
    if deal.empty is ABSENT:
        raise fault(game, situation, "the deck is empty; say what follows with Deal(then, empty=...)")
    return deal.empty


def describe_situation(game: Game, situation: State) -> str:
    if situation is ABSENT:
        return "the start"
    if isinstance(situation, InPlace):
        words = describe_situation(game, situation.state)
        since = " ".join(filter(None, situation.path))
        return f"{words}, then {since}" if since else words
    if hasattr(game, "describe"):
        return " ".join(str(ask(game, "describe", situation)).split())
    return _CARD.sub(lambda card: str(Card(int(card[1]), int(card[2]))), repr(situation))


def fault(game: Game, situation: State, problem: str) -> GameError:
    return GameError(f"{name_of(game)}, at {describe_situation(game, situation)}: {problem}")


def _checked_amount(game: Game, situation: State, what: str, amount: Any) -> int | Fraction:
    if not isinstance(amount, Rational):
        raise fault(game, situation, f"{what} must be an int or a Fraction, not {amount!r}")
    top, bottom = int(amount.numerator), int(amount.denominator)  # numpy's integers would overflow
    if abs(top) > bottom * 10**100:
        raise fault(game, situation, f"{what} must be at most 10^100 in size")
    return top if bottom == 1 else Fraction(top, bottom)


def _checked_decision(game: Game, situation: State, decision: Decision) -> Decision:
    if not isinstance(decision.moves, Mapping) or not decision.moves:
        raise fault(game, situation, "a decision needs a mapping with at least one move")
    if all(type(move) is str for move in decision.moves):
        return decision
    return Decision(_by_name(game, situation, "moves", decision.moves))


def _checked_draw(game: Game, situation: State, draw: Draw) -> Draw:
    try:
        weights = [weight for weight, _ in draw.cards.values()]
    except (AttributeError, TypeError, ValueError):
        raise fault(game, situation, "a draw must map each card to (weight, next state)") from None
    if weights and all(type(w) is int and w > 0 for w in weights) and all(type(c) is str for c in draw.cards):
        return draw
    if not all(isinstance(weight, Integral) and weight >= 0 for weight in weights) or not any(weights):
        raise fault(game, situation, f"weights must be whole numbers, 0 or more and not all 0, not {weights}")
    possible = {card: (int(weight), after) for card, (weight, after) in draw.cards.items() if weight}
    return Draw(_by_name(game, situation, "cards", possible))


def _by_name(game: Game, situation: State, what: str, given: Mapping[Any, Any]) -> dict[str, Any]:
    """Two of one name would be merged, and the chance of one of them lost."""
    owners: dict[str, object] = {}
    with users_code(game, f"naming its {what}"):
        for each in given:
            name = str(each)
            if name in owners:
                raise fault(
                    game, situation, f"the {what} {owners[name]!r} and {each!r} are both named {name}"
                )
            owners[name] = each
    return {name: given[each] for name, each in owners.items()}
