"""`states`: how many states a game has, at each stage of reduction (docs/states.md)."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from math import comb
from typing import Any, NamedTuple, Unpack

from solver.base.errors import TooLargeError
from solver.base.number import integer_text
from solver.base.settings import Options, Settings
from solver.engine.graph import Graph
from solver.games.hilo import counts as hilo
from solver.games.hilo.rules import HigherLower
from solver.games.yakelin import burnside as yakelin
from solver.games.yakelin.rules import Yakelin
from solver.model.game import Game, start_of, title_of
from solver.model.result import Result, Table
from solver.model.strategy import OPTIMAL

MOST_DIGITS = 4_300  # Python's json neither writes nor reads a longer integer
LAYERED_CARDS = 128  # the largest Yakelin deck that is also counted by cards unseen
REACHABLE, BOUND = "reachable", "upper bound"


@dataclass(frozen=True)
class StateCounts(Result):
    """Exact counts. `kinds` says of each whether play reaches all that it counts, or it is an upper bound."""

    counts: Mapping[str, int]
    kinds: Mapping[str, str]
    meanings: Mapping[str, str]
    layers: Sequence[Mapping[str, int]]  # some of the counts again, by round or by cards unseen
    method: str
    omitted: Sequence[str] = ()  # counts that are infinite, or too long to write

    def tables(self) -> list[Table]:
        rows = [
            (name, _count_text(n), self.kinds[name], self.meanings[name]) for name, n in self.counts.items()
        ]
        notes = [f"Counted by {self.method}."]
        notes += [
            f"Left out, as infinite or over {MOST_DIGITS:,} digits long: {name}." for name in self.omitted
        ]
        tables = [Table(f"States of {title_of(self.game)}", ("Stage", "Count", "Kind", "What"), rows, notes)]
        if self.layers:
            columns = list(self.layers[0])
            rows_by_layer = [[_count_text(n) for n in layer.values()] for layer in self.layers]
            if len(rows_by_layer) > 60:
                rows_by_layer[20:-20] = [["..."] * len(columns)]
            tables.append(Table(f"By {columns[0].replace('_', ' ')}", columns, rows_by_layer))
        return tables

    def to_rows(self) -> list[dict[str, Any]]:
        return [
            {**self.heading(), "stage": name, "count": count, "kind": self.kinds[name]}
            for name, count in self.counts.items()
        ]


class _Count(NamedTuple):
    name: str
    size: int | None
    kind: str
    meaning: str


def states(game: Game, **options: Unpack[Options]) -> StateCounts:
    """Count a game's states: by formula for the built-in games, and by listing them for any other."""
    settings = Settings(**options)
    if type(game) is HigherLower:
        return _higher_lower(game)
    if type(game) is Yakelin:
        return _yakelin(game)
    return _listed(game, settings)


def _higher_lower(game: HigherLower) -> StateCounts:
    rounds = hilo.states_by_round(game)
    kind = REACHABLE if hilo.all_reachable(game) else BOUND
    total = hilo.total(rounds)
    counts = [
        _Count("deals", _deals(game), BOUND, "orders of the cards that one game can turn"),
        _Count("positions", total.positions, kind, "deck and card showing, with a call due"),
        _Count("squeezed", total.squeezed, kind, "spent ranks squeezed out"),
        _Count("mirrored", total.mirrored, kind, "mirror images merged"),
        _Count("non_degenerate", total.non_degenerate, kind, "of those, with cards both above and below"),
    ]
    layers = [{"round": call, **stages._asdict()} for call, stages in enumerate(rounds, 1)]
    return _result(game, counts, layers, "generating functions")


def _deals(game: HigherLower) -> int | None:
    cards, turned = game.cards, hilo.most_turned(game)
    if turned is None:
        return None
    if game.replace == "none":
        return _product(range(cards, cards - turned, -1))
    return _product(chain([cards], repeat(cards - (game.replace == "previous"), turned - 1)))


def _yakelin(game: Yakelin) -> StateCounts:
    suits, ranks, cards = game.suits, game.ranks, game.cards
    shorter, longer = sorted((suits, ranks))
    if longer > (limit := yakelin.longest_side(shorter)):
        most = f"{shorter} × {limit:,}" if limit >= shorter else "29 × 29"
        raise TooLargeError(f"states counts yakelin on decks up to {most}, and this is {shorter} × {longer}")
    side = "ranks" if suits <= ranks else "suits"
    counts = [
        _Count("deals", _product(range(1, cards + 1)), BOUND, "orders of the deck"),
        _Count("decks", 2**cards, BOUND, "sets of unseen cards"),
        _Count("decks_sorted", comb(longer + 2**shorter - 1, longer), BOUND, f"up to renaming {side}"),
        _Count("decks_up_to_symmetry", yakelin.decks(suits, ranks), BOUND, "up to renaming suits and ranks"),
        _Count(
            "guess_classes", yakelin.guesses(suits, ranks, game.guess_seen), BOUND, "such a deck and a guess"
        ),
    ]
    layers = []
    if cards <= LAYERED_CARDS:
        decks = yakelin.decks_by_layer(suits, ranks)
        guesses = yakelin.guesses_by_layer(suits, ranks, game.guess_seen)
        lasts = decks if game.allow_repeat else yakelin.guesses_by_layer(suits, ranks, guess_seen=True)
        layers = [
            {
                "cards_unseen": unseen,
                "decks_up_to_symmetry": decks[unseen],
                "guess_classes": guesses[unseen],
                "positions": lasts[unseen] * len(_tables(game, unseen)),
            }
            for unseen in range(cards, -1, -1)
        ]
        positions = sum(layer["positions"] for layer in layers)
        counts.append(_Count("positions", positions, BOUND, "such a deck, the table and the last guess"))
    return _result(game, counts, layers, "Burnside's lemma")


def _tables(game: Yakelin, unseen: int) -> range:
    """Bounds on the table when a guess is due: a turn takes one card and adds at most the larger reward."""
    turns = game.cards - unseen
    most = min(unseen, game.table + turns * (max(game.suit_reward, game.rank_reward) - 1))
    if game.capped and turns:
        most = min(most, game.table - 1)
    return range(max(game.table - turns, 1), most + 1)


def _listed(game: Game, settings: Settings) -> StateCounts:
    graph = Graph(game, OPTIMAL, settings)
    graph.add([start_of(game)])
    found = Counter("ends" if node.end else "decisions" if node.decision else "draws" for node in graph.nodes)
    choices = sum(node.decision and len(set(node.children)) > 1 for node in graph.nodes)
    counts = [
        _Count("states", len(graph.nodes), REACHABLE, "after the game's own reduction, if it has one"),
        _Count("decisions", found["decisions"], REACHABLE, "the player picks a move"),
        _Count("draws", found["draws"], REACHABLE, "chance picks a card"),
        _Count("ends", found["ends"], REACHABLE, "the game is over"),
        _Count("non_degenerate", choices, REACHABLE, "decisions whose moves lead to different states"),
    ]
    return _result(game, counts, [], "listing every state")


def _result(game: Game, counts: list[_Count], layers: list[dict[str, int]], method: str) -> StateCounts:
    known = {c.name: c.size for c in counts if c.size is not None}
    kinds = {c.name: c.kind for c in counts if c.name in known}
    meanings = {c.name: c.meaning for c in counts if c.name in known}
    omitted = tuple(c.name for c in counts if c.name not in known)
    return StateCounts(game, known, kinds, meanings, tuple(layers), method, omitted)


def _product(factors: Iterable[int]) -> int | None:
    """The product, or None as soon as it is too long to write."""
    product, limit = 1, 10**MOST_DIGITS
    for factor in factors:
        if (product := product * factor) >= limit:
            return None
    return product


def _count_text(count: int) -> str:
    digits = integer_text(count)
    return f"{count:,}" if len(digits) <= 15 else f"{digits[0]}.{digits[1:5]}...e{len(digits) - 1}"
