"""Every formula behind `states`, against states listed one by one."""

import json
from collections import Counter
from dataclasses import dataclass
from itertools import combinations_with_replacement, permutations, product
from math import comb, factorial

import pytest
from mixes import hilo_mix

from solver import Decision, Draw, End, HigherLower, Yakelin, states
from solver.base.errors import TooLargeError
from solver.games.yakelin.burnside import decks_by_layer, guesses_by_layer, slots_by_layer

STAGES = ("positions", "squeezed", "mirrored", "non_degenerate")


def reachable(game):
    found, fresh = set(), {game.start()}
    while fresh:
        found |= fresh
        steps = [game.step(at) for at in fresh]
        fresh = {at for step in steps if isinstance(step, Decision) for at in step.moves.values()}
        fresh |= {at for step in steps if isinstance(step, Draw) for _, at in step.cards.values()}
        fresh -= found
    return found


def listed_by_round(game):
    calls = [at for at in reachable(game) if at.phase == "call"]
    for made in range(game.last_call):
        due = [at for at in calls if at.calls == made]
        positions = {(at.ordered, at.place, at.lives, at.score) for at in due}
        squeezed = {
            (tuple(filter(None, deck[:place])), deck[place], tuple(filter(None, deck[place + 1 :])), *rest)
            for deck, place, *rest in positions
        }
        mirrored = {game.reduce(at) for at in due}
        open_calls = {game.reduce(at) for at in due if at.above and at.below}
        sizes = map(len, (positions, squeezed, mirrored, open_calls))
        yield {"round": made + 1, **dict(zip(STAGES, sizes, strict=True))}


@pytest.mark.parametrize("game", [hilo_mix(seed, most_cards=12) for seed in range(80)], ids=str)
def test_hilo_counts_are_the_reachable_states_or_say_that_they_are_a_bound(game):
    counted, listed = states(game), list(listed_by_round(game))
    if counted.kinds["mirrored"] == "reachable":
        assert list(counted.layers) == listed
    for stage in STAGES:
        assert all(a[stage] >= b[stage] for a, b in zip(counted.layers, listed, strict=True))
        assert counted.counts[stage] == sum(layer[stage] for layer in counted.layers)


def test_the_published_game():
    counted = states(HigherLower())
    assert counted.counts["deals"] == factorial(52) // factorial(45)
    assert [counted.counts[stage] for stage in STAGES] == [136_903, 136_903, 68_505, 57_974]
    assert {counted.kinds[stage] for stage in STAGES} == {"reachable"}
    assert list(counted.layers[:2]) == list(listed_by_round(HigherLower(rounds=2)))


def test_a_million_ranks_and_a_thousand_suits():
    ranks = 10**6
    counted = states(HigherLower(ranks=ranks, suits=1000, swap_before=(), ties="win"))
    # No rank runs out, so a position is a card showing and any multiset of cards gone.
    assert counted.counts["positions"] == sum(ranks * comb(ranks - 1 + gone, gone) for gone in range(5))


@pytest.mark.parametrize(("replace", "deals"), [("none", 6 * 5 * 4), ("all", 6**3), ("previous", 6 * 5 * 5)])
def test_deals(replace, deals):
    assert states(HigherLower(ranks=3, suits=2, rounds=1, replace=replace)).counts["deals"] == deals


def least(columns, rows):
    return min(
        tuple(sorted(tuple(c[i] for i in order) for c in columns)) for order in permutations(range(rows))
    )


@pytest.mark.parametrize("guess_seen", [False, True])
@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (1, 4), (2, 2), (2, 5), (3, 3), (3, 4), (4, 4)])
def test_burnside_agrees_with_listing_the_grids(rows, columns, guess_seen):
    grids = list(combinations_with_replacement(product((0, 1), repeat=rows), columns))
    decks = {least(grid, rows) for grid in grids}
    expected = {"decks": Counter(), "guesses": Counter(), "slots": Counter()}
    for deck in decks:
        unseen = sum(map(sum, deck))
        cells = [(j, i) for j, i in product(range(columns), range(rows)) if deck[j][i] or guess_seen]
        marked = (
            [[bit + 2 * ((a, b) == cell) for b, bit in enumerate(c)] for a, c in enumerate(deck)]
            for cell in cells
        )
        expected["decks"][unseen] += 1
        expected["guesses"][unseen] += len({least(grid, rows) for grid in marked})
        expected["slots"][unseen] += len({(deck[j], i) for j, i in cells})
    listed = {name: [layers[n] for n in range(rows * columns + 1)] for name, layers in expected.items()}
    for suits, ranks in ((rows, columns), (columns, rows)):
        assert decks_by_layer(suits, ranks) == listed["decks"]
        assert guesses_by_layer(suits, ranks, guess_seen) == listed["guesses"]
        assert slots_by_layer(suits, ranks, guess_seen) == listed["slots"]
        counts = states(Yakelin(ranks=ranks, suits=suits, table=1, guess_seen=guess_seen)).counts
        assert counts["decks_sorted"] == len(grids)
        assert counts["decks_up_to_symmetry"] == len(decks)
        assert counts["guess_classes"] == sum(listed["guesses"])


def test_the_full_yakelin_deck():
    counts = states(Yakelin()).counts
    assert counts["decks_up_to_symmetry"] == 1_670_643  # OEIS A006148
    assert counts["guess_classes"] == 23_661_220
    assert sum(slots_by_layer(4, 13, guess_seen=False)) == 24_737_706


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"capped": True},
        {"allow_repeat": True},
        {"guess_seen": True},
        {"suit_reward": 0, "rank_reward": 0},
    ],
    ids=str,
)
def test_yakelin_positions_bound_the_reachable_ones(rules):
    game = Yakelin(ranks=3, suits=2, table=3, **rules)
    due = {game.reduce(at): len(at.unseen) for at in reachable(game) if at.phase == "guess" and at.table}
    listed = Counter(due.values())
    layers = states(game).layers
    assert all(layer["positions"] >= listed[layer["cards_unseen"]] for layer in layers)
    assert layers[0]["positions"] == 1


@pytest.mark.parametrize(
    "game",
    [
        Yakelin(ranks=500),
        HigherLower(ranks=90, suits=20, rounds="all"),
        HigherLower(ties="push", replace="all"),
    ],
)
def test_a_count_too_long_for_json_is_left_out_and_named(game):
    counted = states(game)
    assert "deals" not in json.loads(json.dumps(counted.to_json()))["counts"]
    assert "digits long: deals" in str(counted)


@pytest.mark.parametrize(
    ("game", "limit"),
    [
        (Yakelin(ranks=10**6), "4 × 1,000"),
        (Yakelin(ranks=10**6, suits=1000), "29 × 29"),
        (HigherLower(ranks=10**6, rounds="all"), "2,000"),
        (HigherLower(suits=1000, rounds="all"), "500"),
        (HigherLower(ranks=10**6, rounds=1500), "digits"),
        (HigherLower(rounds=10**12, replace="all"), "2,000"),
        (HigherLower(ranks=400, rounds="all", goal="score"), "200,000"),
    ],
)
def test_what_is_too_large_is_refused_with_its_limit(game, limit):
    with pytest.raises(TooLargeError, match=limit):
        states(game)


@dataclass(frozen=True)
class CallACoin:
    def start(self):
        return "call"

    def step(self, state):
        if state == "call":
            return Decision({"heads": "heads", "tails": "tails"})
        return End(state) if state in (0, 1) else Draw({"same": (1, 1), "other": (1, 0)})


def test_any_other_game_is_listed():
    counts = states(CallACoin()).counts
    assert counts == {"states": 5, "decisions": 1, "draws": 2, "ends": 2, "non_degenerate": 1}
    with pytest.raises(TooLargeError, match="max-states"):
        states(CallACoin(), max_states=3)


def test_a_subclass_may_have_other_rules_so_it_is_listed():
    class Variant(HigherLower):
        pass

    assert states(Variant(ranks=3, suits=1, rounds=1)).method == "listing every state"
