"""A listing of a deck game's positions is counted first, and refused before it starts."""

import pytest
from deck_games import Naming, RandomTable

from solver import (
    Bus,
    Deal,
    Decision,
    End,
    Guess,
    HigherLower,
    TooLargeError,
    chain,
    pack,
    states,
    write_policy,
)


class Aces:
    """Turn cards until an ace comes, or stop."""

    deck = pack()

    def start(self):
        return 0

    def step(self, turned):
        return Decision(
            {"turn": Deal(lambda card: End(0) if card.rank == 1 else turned + 1), "stop": End(turned)}
        )


def listing_nothing(task, *_):
    assert task != "Listing states"


@pytest.mark.parametrize(
    "question",
    [states, chain, lambda game, **options: write_policy(game, "best.csv", **options)],
    ids=["states", "chain", "policy file"],
)
@pytest.mark.parametrize("game", [Aces(), HigherLower(jokers=1, rounds=20)], ids=["own", "hilo"])
def test_too_many_positions_are_refused_before_any_is_listed(game, question, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(TooLargeError, match=r"5,000,000.*--max-states|--max-states 5,000,000"):
        question(game, progress=listing_nothing)


def test_only_what_a_strategy_reaches_is_counted():
    assert len(chain(Aces(), lambda game, turned: "turn" if turned < 1 else "stop").states) == 52


@pytest.mark.parametrize("game", [*map(RandomTable, range(20)), *map(Naming, range(4)), Bus(ranks=2)])
def test_nothing_that_fits_is_refused(game):
    counts = states(game).counts
    assert states(game, max_states=counts["states"]).counts == counts


@pytest.mark.parametrize("game", [Guess(3, 2), Bus(ranks=2), Bus(ranks=2, packs=2)])
def test_the_count_misses_only_the_ends(game):
    counts = states(game).counts
    with pytest.raises(TooLargeError, match="no cards merged"):
        states(game, max_states=counts["states"] - counts["ends"] - 1)
