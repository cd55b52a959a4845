"""How games of higher or lower go and end: by round, by first card and by starting card."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from typing import Any

from solver.base.number import Number
from solver.engine.general import GeneralEngine, Reached
from solver.games.hilo.kernel.calls import Calls
from solver.games.hilo.rules import HigherLower, Position
from solver.model.cards import rank_name
from solver.model.positions import following
from solver.model.result import Result, Table, exactness, percent, tie_note, to_json

ENDINGS = ("win", "wrong call", "tie")
Events = dict[tuple[str, int], Fraction]  # (how it ended, or "right" for a right call; the round) -> chance


@dataclass(frozen=True)
class Round:
    """The chance that this round has a right call, and that the game ends in it in each way."""

    round: int
    right_call: Number
    win: Number
    wrong_call: Number
    tie: Number


@dataclass(frozen=True)
class Outcomes:
    """How games go, given a card that comes with some `chance`."""

    card: str
    chance: Number
    win: Number
    wrong_call: Number
    tie: Number
    right_calls: Number  # expected
    survived: tuple[Number, ...]  # the chance to survive exactly 0, 1, 2... rounds
    mean_survived: Number


@dataclass(frozen=True)
class HigherLowerStats(Result):
    game: HigherLower
    strategy: str
    overall: Outcomes
    rounds: tuple[Round, ...]
    first_cards: tuple[Outcomes, ...]  # the card turned first
    starting_cards: tuple[Outcomes, ...]  # the card showing at the first call

    def tables(self) -> list[Table]:
        rounds = [
            (str(r.round), *map(percent, (r.right_call, r.win, r.wrong_call, r.tie))) for r in self.rounds
        ]
        rounds.append(
            ("all", "", *map(percent, (self.overall.win, self.overall.wrong_call, self.overall.tie)))
        )
        tables = [
            Table(self.title(), ("Round", "Right call", "Win", "Out: wrong call", "Out: tie"), rounds),
            self._by_card("By first card", self.first_cards),
        ]
        if self.starting_cards != self.first_cards:
            tables.append(self._by_card("By starting card, after any swap", self.starting_cards))
        return [*tables, Table(notes=[*tie_note(self.strategy), exactness([self.overall.win])])]

    def _by_card(self, title: str, cards: Sequence[Outcomes]) -> Table:
        scoring, short = self.game.goal == "score", len(self.overall.survived) <= 7
        columns = ["Card", "Chance", *(["Right calls"] if scoring else ["Win", "Out: tie", "Rounds"])]
        columns += [str(count) for count in range(len(self.overall.survived)) if short and not scoring]
        rows = []
        for each in (*cards, self.overall):
            row = [percent(each.win), percent(each.tie), f"{float(each.mean_survived):.3f}"]
            row += [f"{float(chance):.0%}" for chance in each.survived if short]
            rows.append(
                [each.card, percent(each.chance), *([each.right_calls.digits(5)] if scoring else row)]
            )
        note = "Rounds is the mean number survived; " + (
            "then comes the chance of each number." if short else "--json has the chance of each number."
        )
        return Table(title, columns, rows, [] if scoring else [note])

    def to_rows(self) -> list[dict[str, Any]]:
        groups = {"overall": [self.overall], "first": self.first_cards, "starting": self.starting_cards}
        return [
            {**self.heading(), "by": by, **to_json(each)} for by, cards in groups.items() for each in cards
        ]


def by_card(engine: GeneralEngine, game: HigherLower) -> HigherLowerStats:
    reach = engine.kernel.reach(stakes=False) if isinstance(engine.kernel, Calls) else None

    @cache  # without a swap, first cards are starting cards
    def events(start: frozenset[tuple[Position, Fraction]]) -> Events:
        visits, leaves = engine.visits(dict(start)), engine.leaves(dict(start))
        return _sum([_engine_events(game, visits), reach.events(leaves) if reach and leaves else {}])

    first, starting = (
        defaultdict[int, dict[Position, Fraction]](lambda: defaultdict(Fraction)) for _ in range(2)
    )
    for first_rank, at, chance in _openings(engine, game):
        first[first_rank][at] += chance
        starting[at.showing][at] += chance
    by_first, by_starting = (
        {rank_name(rank): events(frozenset(starts.items())) for rank, starts in sorted(group.items())}
        for group in (first, starting)
    )
    total = _sum(list(by_first.values()))
    rounds = [
        Round(number, *(Number.exact(total.get((event, number), 0)) for event in ("right", *ENDINGS)))
        for number in range(not total.get(("win", 0)), game.last_call + 1)
    ]
    cards = (tuple(_outcomes(game, *pair) for pair in group.items()) for group in (by_first, by_starting))
    return HigherLowerStats(game, engine.strategy.name, _outcomes(game, "any", total), tuple(rounds), *cards)


def _openings(engine: GeneralEngine, game: HigherLower) -> Iterator[tuple[int, Position, Fraction]]:
    """Each (first card, position, chance) once the first swap is settled."""
    if engine.strategy.optimal:
        engine.value()  # in one sweep
    for dealt, chance in _turned(game, game.start()):
        if dealt.phase != "offer":
            yield dealt.showing, dealt, chance
            continue
        for move, share in engine.plays(dealt).items():
            at = following(game, dealt)[move]
            for after, odds in _turned(game, at) if move == "swap" else [(at, Fraction(1))]:
                yield dealt.showing, after, chance * share * odds


def _turned(game: HigherLower, at: Position) -> list[tuple[Position, Fraction]]:
    return [(to, Fraction(at.unseen[to.showing - 1], sum(at.unseen))) for to in following(game, at).values()]


def _engine_events(game: HigherLower, visits: Sequence[Reached]) -> Events:
    found: Events = defaultdict(Fraction)
    for at, count, _ in visits:
        if at.phase in ENDINGS:
            found[at.phase, at.calls] += count
        elif at.phase in ("higher", "lower"):
            right = at.above if at.phase == "higher" else at.below
            right += at.unseen[at.showing - 1] * (game.ties == "win")
            found["right", at.calls + 1] += count * Fraction(right, sum(at.unseen))
    return found


def _sum(parts: Sequence[Events]) -> Events:
    return {key: Fraction(sum(part.get(key, 0) for part in parts)) for key in set().union(*parts)}


def _outcomes(game: HigherLower, card: str, events: Events) -> Outcomes:
    totals, survived = dict.fromkeys((*ENDINGS, "right"), Fraction()), [Fraction()] * (game.last_call + 1)
    for (event, number), chance in events.items():
        totals[event] += chance
        if event in ENDINGS:
            survived[number - (event != "win")] += chance
    chance = sum(survived, Fraction())
    win, wrong_call, tie, right = (Number.exact(total / chance) for total in totals.values())
    spread = tuple(Number.exact(part / chance) for part in survived)
    mean = Number.sum(part * count for count, part in enumerate(spread))
    return Outcomes(card, Number.exact(chance), win, wrong_call, tie, right, spread, mean)
