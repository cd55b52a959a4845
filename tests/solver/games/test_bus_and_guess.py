"""What the brute force does not cover: the full deck, the options, and cards as people type them."""

from fractions import Fraction

import pytest

from solver import Bus, Guess, HistoryError, RulesError, advise, solve


@pytest.mark.parametrize(
    ("game", "value"),
    [
        (Bus(), "788/12495"),  # by a separate recursion, as is the next
        (Bus(ranks=4, goal="cards"), "5421/128"),
        (
            Bus(ties="higher", edges="inside", prizes="2,3,4,10"),
            "6768/5525",
        ),  # DevBlocky/ride-the-bus: 1.2250
        (Guess(ranks=5, suits=5), "23148348523/2677114440"),  # Mathematics Stack Exchange, on Zener cards
        (Guess(by="colour"), "3724430600965475/123979633237026"),  # 25.5 + 2^51 / C(52, 26)
    ],
    ids=str,
)
def test_known_values(game, value):
    assert solve(game).value.fraction == Fraction(value)


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        (Bus, {"prizes": "1,2,3"}),
        (Bus, {"prizes": "1,2,3,4", "goal": "cards"}),
        (Bus, {"ranks": 2, "goal": "misses", "ties": "lose", "edges": "lose"}),
        (Guess, {"by": "colour", "suits": 3}),
        (Guess, {"rounds": 53}),
    ],
)
def test_an_error_names_its_rules(game, rules):
    with pytest.raises(RulesError) as caught:
        game(**rules)
    assert set(caught.value.rules) == set(rules)
    assert all(f"--{rule}" in str(caught.value) for rule in rules)


def test_cards_as_people_type_them():
    assert advise(Bus(ranks=5), "red 2h higher A♠").best == ("inside",)
    assert advise(Bus(ranks=5, aces="low"), "red 2h lower A♠").best == ("outside",)
    assert advise(Guess(3, 2, "colour"), "red 2d").best == ("black",)
    assert advise(Guess(2, 3, "suit"), "clubs 2c hearts AD").best == ("hearts",)
    assert advise(Guess(2, 2), "ace 1C").best == ("2",)
    with pytest.raises(HistoryError, match="7 needs its suit"):
        advise(Bus(), "red 7")
