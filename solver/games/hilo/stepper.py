"""The steps of the deck-free rules, between positions that hold the unseen cards and the score."""

from collections.abc import Hashable, Mapping
from functools import lru_cache

from solver.games.hilo.deck_rules import DeckRules
from solver.games.hilo.position import ENDINGS, TURNING, Position, Situation
from solver.model.steps import Decision, Draw, End, Step

MOST_REMEMBERED = 200_000  # moves and cards whose effect is kept
# A move or card; the phase, showing, aces, calls, lives and score after it; and any end in their place.
Effect = tuple[str, str, int, str, int, int, int, End | None]
_new = tuple.__new__  # twice as fast as calling Position


class Stepper:
    """This is the general engine's inner loop, so the rules are asked only once about each situation."""

    def __init__(self, rules: DeckRules, ends_in_place: bool = False) -> None:
        """With `ends_in_place`, a card that ends the game leads to an `End`, which spares most positions."""
        self.rules, self.ends_in_place = rules, ends_in_place
        self._remembered: dict[Hashable, list[Effect] | End] = {}

    def step(self, at: Position) -> Step:
        phase, unseen, showing, aces, calls, lives, score, jokers = at
        turning = phase in TURNING
        last_card = turning and sum(unseen) + jokers == 1 and self.rules.replace == "none"
        key = phase, showing, aces, calls, lives, score, last_card
        effects = self._remembered.get(key) or self._remember(key, at, last_card)
        if isinstance(effects, End):
            return effects
        if turning:
            return self._draw(effects, unseen, jokers)
        moves = {}
        for move, phase, showing, aces, calls, lives, score, _ in effects:
            moves[move] = _new(Position, (phase, unseen, showing, aces, calls, lives, score, jokers))
        return Decision(moves)

    def _draw(self, effects: list[Effect], unseen: tuple[int, ...], jokers: int) -> Draw:
        if self.rules.replace == "none":
            decks = _each_less_one(unseen)
        elif self.rules.replace == "previous":
            decks = _each_less_one((self.rules.suits,) * self.rules.ranks)
        else:
            decks = [unseen] * self.rules.ranks
        cards: dict[str, tuple[int, Position | End]] = {}
        for effect, count, deck in zip(effects, unseen, decks, strict=False):
            if count:
                card, phase, showing, aces, calls, lives, score, end = effect
                after = end or _new(Position, (phase, deck, showing, aces, calls, lives, score, jokers))
                cards[card] = count, after
        if jokers:
            card, phase, showing, aces, calls, lives, score, _ = effects[-1]
            cards[card] = jokers, Position(phase, unseen, showing, aces, calls, lives, score, jokers - 1)
        return Draw(cards)

    def _remember(self, key: Hashable, at: Position, last_card: bool) -> list[Effect] | End:
        if len(self._remembered) * self.rules.ranks > MOST_REMEMBERED:
            self._remembered.clear()
        effects = self._remembered[key] = self._ask_rules(at.situation(1 if last_card else None), at.score)
        return effects

    def _ask_rules(self, at: Situation, score: int) -> list[Effect] | End:
        rules = self.rules
        if at.phase in TURNING:
            effects: list[Effect] = []
            for card, rank in rules.rank_of.items():
                after, right = rules.turn(at, rank)
                scored = score + 1 if right and rules.keeps_score else score
                end = self._end(after, scored) if self.ends_in_place and after.phase in ENDINGS else None
                effects.append((card, *after[:5], scored, end))
            return effects
        step = rules.step(at)
        if isinstance(step, Decision):
            moves: Mapping[str, Situation] = step.moves
            return [(move, *after[:5], score, None) for move, after in moves.items()]
        return self._end(at, score)

    def _end(self, at: Situation, score: int) -> End:
        end = self.rules.step(at)
        assert isinstance(end, End)
        return End(score, end.how) if self.rules.keeps_score else end


def _each_less_one(unseen: tuple[int, ...]) -> list[tuple[int, ...]]:
    """For each rank, the deck without one card of it."""
    return _less_one_of_few(unseen) if len(unseen) <= 20 else _less_one(unseen)


def _less_one(unseen: tuple[int, ...]) -> list[tuple[int, ...]]:
    return [(*unseen[:rank], count - 1, *unseen[rank + 1 :]) for rank, count in enumerate(unseen)]


_less_one_of_few = lru_cache(2**13)(_less_one)  # many positions have one deck, and can share its tuples
