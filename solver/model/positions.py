"""Any game as plain steps between positions: the readable twin of the deck sweep.

A *position* is all that the player knows: a situation, and the unseen cards if some have been dealt. Here a
`Deal` is a `Draw` among those cards, and a `Shuffle` is a gain of nothing that leads to the whole deck.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple

from solver.model.deck import Deck, deck_of
from solver.model.game import Game, ask
from solver.model.situations import (
    InPlace,
    dealt,
    describe_situation,
    fault,
    first_situation,
    placed,
    rule_at,
    when_empty,
)
from solver.model.steps import STEPS, Deal, Decision, Draw, End, Gain, Shuffle, State

MOST_GAINS = 100_000  # in a row, with no move or card between
Plain = Decision | Draw | End | Gain
Plays = Callable[[State], Iterable[str]]  # the moves that are made at a position


@dataclass(frozen=True, slots=True)
class Dealt:
    """A position with some cards gone. With the deck whole, a position is just its situation."""

    situation: State
    unseen: tuple[int, ...]  # copies of each card of the deck
    deck: Deck = field(compare=False, repr=False)


class Settled(NamedTuple):
    """Where play waits for a move or a card, or ends; and what was gained on the way there."""

    at: State
    step: Decision | Draw | End
    gained: int | Fraction


def start_of(game: Game) -> State:
    return first_situation(game)


def situation_of(at: State) -> State:
    return at.situation if isinstance(at, Dealt) else at


def unseen_of(game: Game, at: State) -> dict[Hashable, int]:
    """The copies left of each card that can still come."""
    deck, unseen = _cards_left(game, at)
    return {card: copies for card, copies in zip(deck.cards, unseen, strict=True) if copies}


def key_of(game: Game, at: State) -> Hashable:
    """What positions that play alike share. A game's `reduce` knows neither the deck nor a step in place."""
    if hasattr(game, "reduce") and not isinstance(at, (Dealt, InPlace)):
        return ask(game, "reduce", at)  # type: ignore[no-any-return]
    return at  # type: ignore[no-any-return]


def step_of(game: Game, at: State) -> Plain:
    """What happens at a position. All that it leads to are positions."""
    situation = situation_of(at)

    def after(name: str | None, then: State) -> State:
        then = placed(game, situation, name, then)
        return Dealt(then, at.unseen, at.deck) if isinstance(at, Dealt) else then

    match step := rule_at(game, situation):
        case Decision(moves) if at is not situation or any(isinstance(x, STEPS) for x in moves.values()):
            return Decision({move: after(move, then) for move, then in moves.items()})
        case Draw(cards) if at is not situation or any(isinstance(x, STEPS) for _, x in cards.values()):
            return Draw({card: (weight, after(card, then)) for card, (weight, then) in cards.items()})
        case Gain(amount, then):
            return Gain(amount, after(None, then))
        case Shuffle(then):
            deck_of(game)  # there must be one
            return Gain(0, placed(game, situation, None, then))
        case Deal() if isinstance(at, Dealt) and not any(at.unseen):
            return Gain(0, after(None, when_empty(game, situation, step)))
        case Deal():
            return _as_draw(game, at, step)
    return step


def settled(game: Game, at: State) -> Settled:
    """Go past any gains, to the next move, card or end."""
    gained: int | Fraction = 0
    for _ in range(MOST_GAINS):
        step = step_of(game, at)
        if not isinstance(step, Gain):
            return Settled(at, step, gained)
        at, gained = step.then, gained + step.amount
    raise fault(game, situation_of(at), f"it never ends: {MOST_GAINS:,} steps passed with no move or card")


def following(game: Game, at: State) -> dict[str, State]:
    """Each move or card that can come next, after any gains, and the position that it leads to."""
    step = settled(game, at).step
    if isinstance(step, Draw):
        return {card: after for card, (_, after) in step.cards.items()}
    return dict(step.moves) if isinstance(step, Decision) else {}


def played(game: Game, at: State, plays: Plays) -> list[State]:
    """The positions that come next, by any card or by the moves that are made."""
    match step_of(game, at):
        case Decision(moves):
            return [moves[move] for move in plays(at)]
        case Draw(cards):
            return [after for _, after in cards.values()]
        case Gain(_, then):
            return [then]
    return []


def describe(game: Game, at: State) -> str:
    words = describe_situation(game, situation_of(at))
    if not isinstance(at, Dealt):
        return words
    counts = zip(at.deck.names, at.deck.copies, at.unseen, strict=True)
    gone = [_so_many(name, copies - left) for name, copies, left in counts if left < copies]
    return f"{words}; {' '.join(gone)} turned"


def _so_many(name: str, count: int) -> str:
    return name if count == 1 else f"{name}×{count}"


def _cards_left(game: Game, at: State) -> tuple[Deck, tuple[int, ...]]:
    if isinstance(at, Dealt):
        return at.deck, at.unseen
    deck = deck_of(game)
    return deck, deck.copies


def _as_draw(game: Game, at: State, deal: Deal) -> Draw:
    deck, unseen = _cards_left(game, at)
    situation = situation_of(at)
    cards = {}
    for i, (card, name, copies) in enumerate(zip(deck.cards, deck.names, unseen, strict=True)):
        if copies:
            then = placed(game, situation, name, dealt(game, situation, deal, card))
            cards[name] = copies, Dealt(then, (*unseen[:i], copies - 1, *unseen[i + 1 :]), deck)
    return Draw(cards)
