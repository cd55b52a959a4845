"""Files of results as people really save them, and files that cannot be trusted."""

import tracemalloc

import pytest

from montecarlo import check, simulate
from montecarlo.checking.reading.results import read_results
from montecarlo.checking.samples import Claim
from solver import HigherLower, Yakelin, solve
from solver.base.errors import FileError, RulesError, TooLargeError
from solver.base.settings import Settings
from solver.model.strategy import OPTIMAL

YAKELIN, HILO = Yakelin(ranks=3, suits=2, table=2), HigherLower(ranks=4, suits=2, rounds=2)
CLEAN = "table,wins,games\n1,3050,10000\n2,4900,10000\n"


@pytest.fixture
def read(tmp_path, no_diagnosis):
    def read(text, game=YAKELIN, **how):
        (tmp_path / "results.csv").write_bytes(text if isinstance(text, bytes) else text.encode())
        return check(game, "random", tmp_path / "results.csv", **{"alpha": 1e-10, **how})

    return read


def counts(verdict):
    return [(row.game.table, row.wins, row.games) for row in verdict.results]


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " | "),
        CLEAN.replace(",", "   "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\n\n,,\n"),
        CLEAN.upper().encode("utf-8-sig"),
        "```csv\n" + CLEAN + "```\n",
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        ("Résultats\n" + CLEAN).encode("cp1252"),
        "Results\nWin rate by table\n10000 games each\n\n" + CLEAN,
        "# seed 1\nsep=;\n" + CLEAN.replace(",", ";"),
        CLEAN + "Total,7950,20000\n\nMade with my simulator\n",
        "table,wins,games\n1,3050,10000\ntable,wins,games\n2,4900,10000",
        '"Cards on table","# wins","No. of games"\n"1","3,050","10,000"\n"2","4,900","10,000"\n',
        "tableSize;Won;N\n1;3.050;10.000\n2;4.900;10.000\n",
        "table;wins;games\n1;3 050;10\u00a0000\n2;4'900;1e4\n",
        ",table,wins,trials\n0,1.0,3050.0,10000.0\n1,2.0,4900.0,10000.0\n",
        "table,wins,losses\n1,3050,6950\n2,4900,5100\n",
        "table,Success_rate,games\n1,0.3050,10000\n2,0.49,10000\n",
        "table;win rate;games\n1;0,3050;10000\n2;0,4900;10000\n",
        "table;rate;games\n1;30,50 %;10000\n2;49%;10000\n",
        "table,Win %,games\n1,30.50,10000\n2,49,10000\n",
        "table,rate,games\n1,30.50,10000\n2,49.00,10000\n",
        "table,strategy,wins,games\n1,my bot,3050,10000\n2,my bot,4900,10000\n",
    ],
)
def test_every_spelling_gives_the_same_verdict(read, text):
    verdict, clean = read(text), read(CLEAN)
    assert counts(verdict) == [(1, 3050, 10_000), (2, 4900, 10_000)]
    assert verdict.p_value == clean.p_value


def test_wins_outrank_a_rate_and_the_reading_is_shown(read):
    verdict = read("Cards_on_table,Number_of_wins,Success_rate\n1,3050,0.9\n", games=9999)
    assert counts(verdict) == [(1, 3050, 9999)]
    assert verdict.columns == (
        ("Cards_on_table", "the rule --table"),
        ("Number_of_wins", "the games won"),
        ("Success_rate", "not used"),
    )
    assert "the rule --table" in str(verdict)


def test_columns_can_be_mapped(read):
    columns = {"K": "table", "hits": "wins", "table": "ignore"}
    assert counts(read("table,k,Hits,wins\nred,1,30,7\n", games=100, columns=columns)) == [(1, 30, 100)]
    with pytest.raises(RulesError, match=r"must be one of.*suit-reward"):
        read(CLEAN, columns={"table": "rounds"})
    with pytest.raises(FileError, match="names 'k', but the headers are table, wins, games"):
        read(CLEAN, columns={"k": "table"})


def test_any_rule_and_the_strategy_can_be_a_column(read):
    verdict = read(
        'Rounds,Ties,swap-before,strategy,wins,n\nall,Win,"1,2",Counting,3,9\n1,push,none,random,4,9\n', HILO
    )
    assert [(row.game, row.strategy) for row in verdict.results] == [
        (HigherLower(ranks=4, suits=2, rounds="all", ties="win", swap_before=(1, 2)), "counting"),
        (HigherLower(ranks=4, suits=2, rounds=1, ties="push", swap_before=()), "random"),
    ]
    assert [row.game.capped for row in read("capped,wins\nTRUE,4\nno,5\n", games=9).results] == [True, False]


def test_a_rate_is_as_precise_as_its_column(read):
    fixed = read("rate\n0.0203\n0.5\n0.4875\n0\n", games=10**4, alpha=0.5).results
    assert [row.rounding for row in fixed] == pytest.approx([5e-5] * 4)
    significant = read("rate\n0.0203\n0.487\n", games=10**4).results
    assert [row.rounding for row in significant] == pytest.approx([5e-5, 5e-4])


@pytest.mark.parametrize(
    "text",
    [
        "Results\nresult\nWin\nLOSS\nwin\n",
        "won\nTrue\nFalse\nTrue\n",
        "game,win\n1,1\n2,0\n3,1\n",
        "game;Won;turns\n1;yes;3\n2;no;1\n3;yes;2\n",
        "result,turns\nwin,2\nempty table\nwin,1\n",
    ],
)
def test_one_row_for_each_game(read, text):
    assert counts(read(text)) == [(2, 2, 3)]


def test_games_are_grouped_by_their_rules(read):
    assert counts(read("table,result\n1,w\n3,l\n1,l\n3,w\n3,w\n")) == [(1, 1, 2), (3, 2, 3)]


@pytest.mark.parametrize("game", [YAKELIN, HILO, HigherLower(ranks=4, suits=2, goal="score")], ids=repr)
def test_our_own_output_is_read_back(game, tmp_path):
    simulation = simulate(game, "random", games=50_000, seed=1, output=tmp_path / "games.csv")
    verdict = check(game, "random", tmp_path / "games.csv")
    (row,) = verdict.results
    assert verdict.consistent
    assert (row.game, row.wins, row.games, row.estimate) == (
        game,
        simulation.wins,
        50_000,
        simulation.estimate,
    )


@pytest.mark.parametrize(
    ("game", "text"),
    [
        (
            HILO,
            "result,final_round,first_card,card_after_swap,aces\n"
            "win,2,A,3,high\ntie,1,2,2,low\nwrong call,2,4,4,low\n",
        ),
        (
            YAKELIN,
            "result,cards_turned,suit_hits,rank_hits,picture_cards\n"
            "win,1,0,0,0\nempty table,2,0,0,0\nno legal guess,4,1,1,0\n",
        ),
    ],
)
def test_the_stored_format_stays_readable_and_is_still_written(read, game, text, tmp_path):
    (row,) = read(text, game).results
    assert (row.game, row.wins, row.games) == (game, 1, 3)
    simulate(game, "random", games=1, output=tmp_path / "new.csv")
    assert (tmp_path / "new.csv").read_text().splitlines()[0] == text.splitlines()[0]


def test_a_long_file_shows_only_its_worst_rows(read):
    verdict = read("wins,games\n" + "49,100\n" * 500 + "71,100\n")
    assert len(verdict.results) == 501 and len(str(verdict).splitlines()) < 40 and "0.71" in str(verdict)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (b"PK\x03\x04\x14\x00\x06\x00\x08\x00\x00\x00!\x00", "not a text file"),
        ("1,30\n2,49\n", "line 1: no header"),
        ("win\nloss\nwin\n", "line 1: no header"),
        ("wins,games\n", "line 1: there are no results"),
        ("table,wins\n1,30\n", "line 1: no column gives the number of games"),
        ("wins,successes,games\n1,2,3\n", "'wins' and 'successes' both look like wins"),
        (CLEAN + "\n3,101,100\n", "line 5: 101 wins is more than the 100 games"),
        (CLEAN + "3,,100\n", "line 4: under 'wins', the cell is empty"),
        (CLEAN + "3\n", "line 4: under 'wins', the cell is empty"),
        (CLEAN + "3,n/a,100\n", "line 4: under 'wins', 'n/a' is not a number"),
        (CLEAN + "3,2.5,100\n", "line 4: .*not a whole number"),
        (CLEAN + "3,-2,100\n", "line 4: .*not a count"),
        (CLEAN + "3,0,0\n", "line 4: no games"),
        (CLEAN + "7,2,100\n", "line 4: --table must be.*from 1 to 6"),
        (CLEAN + "it crashed here\n3,2,100\n", "line 4: 'it crashed here' is not a row"),
        ("games,rate\n100,0,25\n", "line 2: there are 3 cells, but the header has 2"),
        ("wins;games\n5;10.000\n", "line 2: .*thousands mark or a decimal mark"),
        ("rate,games\n0.25,100\n0.5,100\n1.25,100\n", "line 4: a rate must be from 0 to 1"),
        ("result\nwin\nmaybe\n", "line 3: .*'maybe' is not a result"),
        ("strategy,wins,games\nrandom,1,2\nmine,1,2\n", "line 3: --strategy for yakelin must be one of"),
    ],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(read, text, message):
    with pytest.raises(FileError, match=message):
        read(text)


def test_games_must_agree_with_the_file(read):
    with pytest.raises(FileError, match="line 2: the row has 10,000 games, but --games is 9,999"):
        read(CLEAN, games=9999)
    with pytest.raises(FileError, match="has 2 games, one a row"):
        read("result\nwin\nloss\n", games=9999)


def test_rounds_survived_are_not_taken_for_the_rule(read):
    text = "result,rounds\nwin,2\nloss,1\nloss,2\n"
    with pytest.raises(FileError, match="may be a rule or how far a game went"):
        read(text, HILO)
    assert [row.games for row in read(text, HILO, columns={"rounds": "ignore"}).results] == [3]
    assert [row.games for row in read(text, HILO, columns={"rounds": "rounds"}).results] == [2, 1]


def test_a_missing_file(tmp_path):
    with pytest.raises(FileError, match="cannot read"):
        check(HILO, "random", tmp_path / "missing.csv")


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        ("hilo", "--ranks 5 --rounds 2..3 --aces high --swap-before 1,2"),
        ("hilo", "--ranks 5 --rounds 2..3 --swap-before none --goal score"),
        ("yakelin", "--ranks 3 --suits 3 --table 2..3 --capped"),
    ],
)
def test_what_simulate_prints_as_csv_names_its_own_rules(nextcard, tmp_path, game, rules):
    printed = nextcard(f"simulate {game} {rules} --strategy random --games 20000 --seed 1 --csv").out
    assert ",interval_low,interval_high," in printed
    (tmp_path / "printed.csv").write_text(printed)
    found = nextcard(f"check {game} printed.csv --strategy optimal --json").results
    solved = nextcard(f"solve {game} {rules} --strategy random --json").results
    assert [(row["rules"], row["value"]) for row in found] == [(row["rules"], row["value"]) for row in solved]


def test_wins_and_scores_cannot_share_a_file(nextcard, tmp_path):
    (tmp_path / "both.csv").write_text("goal,games,rate\nscore,100,2.17\nWin,100,0.3\n")
    assert "line 3: rows of wins and rows of scores" in nextcard("check hilo both.csv --strategy simple").err


def test_rival_headers_matter_only_if_their_meaning_is_needed(nextcard, tmp_path):
    (tmp_path / "rates.csv").write_text("wins,games,rate,probability\n169,1000,0.169,0.1687\n")
    assert nextcard("check hilo rates.csv --strategy simple").status == 0


@pytest.mark.parametrize(
    ("text", "note"),
    [
        (
            "table,wins,games,run\n1,3050,10000,a\n2,4900,10000,b\n,7950,20000,Total\n",
            "line 4: a row of totals",
        ),
        (CLEAN + ",7950,20000\n", "line 4: a row of totals"),
        (CLEAN + "All,7950,20000\n", "line 4: a row of totals"),
        (CLEAN.replace("games\n", "games\nall,7950,20000\n"), "line 2: a row of totals"),
        (CLEAN + "# 3,9000,10000\n#old,1,2\n", "lines 4, 5: a comment"),
        ("My runs\n" + CLEAN, "line 1: above the header"),
        (CLEAN + "Made on a Tuesday\n", "line 4: a remark"),
        (
            "| table | wins | games |\n|--:|:-:|---|\n| 1 | 3050 | 10000 |\n| 2 | 4900 | 10000 |\n",
            "line 2: a ruled",
        ),
        ("# table wins games\n1.0e+00 3.05e+03 1.0e+04\n2.0e+00 4.9e+03 1.0e+04\n", None),
        ('{"table":1,"wins":3050,"games":10000,"a":"b c"}\n\n{"games":1e4,"wins":4900,"table":2}\n', None),
        ('run,table,wins,games\n#1,1,3050,10000\n"two\nlines",2,4900,10000\n', None),
        ("table|rate|games\n1|0.3050 (± 0.009)|10000\n2|49.00 +/- 1 %|10000\n", None),
        (
            "table,result,games\n1,win,3050\n1,loss,6950\n2,win,4900\n2,loss,5100\n,All,20000\n",
            "line 6: a row of",
        ),
        ("table,won,Count\n1,1,3050\n1,0,6950\n2,1,4900\n2,0,5100\n", None),
    ],
)
def test_every_line_is_used_or_left_out_for_a_reason(read, text, note):
    verdict = read(text)
    assert counts(verdict) == [(1, 3050, 10_000), (2, 4900, 10_000)]
    assert [note in each for each in verdict.notes] == [True] if note else not verdict.notes


def test_a_row_that_only_happens_to_be_a_sum_is_used(read):
    assert len(read("table,wins,games\n1,3,10\n2,5,10\n3,8,20\n").results) == 3


def test_a_header_may_be_a_number(read):
    columns = {"size": "table", "1": "rate"}
    assert counts(read("size,1,2\n1,0.31,0.5\n2,0.49,0.7\n", games=100, columns=columns))[1] == (2, 49, 100)


@pytest.mark.parametrize(
    "text", ["result,qty\nwin,450\nloss,550\n", "result,games\nwin,400\nloss,550\nwin,50\n"]
)
def test_a_column_that_may_count_games_is_asked_about(read, text):
    name = text.split()[0].split(",")[1]
    with pytest.raises(FileError, match=f"--column {name}=games"):
        read(text)
    assert counts(read(text, columns={name: "games"})) == [(2, 450, 1000)]
    assert read(text, columns={name: "ignore"}).results[0].games == text.count("\n") - 1


def test_a_column_that_numbers_the_games_does_not_count_them(read):
    assert counts(read("n,result\n1,win\n2,loss\n3,win\n")) == [(2, 2, 3)]


def test_running_totals_are_noticed_and_can_be_read(read):
    text = "games,wins\n" + "".join(f"{1000 * n},{480 * n}\n" for n in range(1, 6))
    assert "give --running-totals" in read(text).notes[0]
    verdict = read(text + "100,50\n", running_totals=True)
    assert counts(verdict) == [(2, 2400, 5000), (2, 50, 100)] and "lines 2, 3, 4, 5:" in verdict.notes[0]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('wins,games,note\n1,2,"big run\n1,2,x\n', "line 2: a quote opens here"),
        ('wins,games,note\n1,2,"big\n1,2,x\n1,2,run"\n1,2,y\n', "line 2: a quote opens here"),
        ("Calls 1: won 72 out of 100\nCalls 2: won 50 out of 100\n", "not a table.*--wins and --games"),
        ('{"wins":1,"games":2}\n{"wins":1,\n', "line 2: each line must be one whole JSON object"),
        ("result,share\nwin,0.9\nloss,0.1\n", "'share' may count the games"),
        ("score,games\n0.49,1000\n", "--column score=mean"),
    ],
)
@pytest.mark.parametrize("game", [YAKELIN, HILO], ids=["yakelin", "hilo"])
def test_what_would_be_misread_is_refused(read, text, message, game):
    with pytest.raises(FileError, match=message):
        read(text, game)


def test_a_rate_has_no_column_of_wins_and_many_games_are_not_few():
    text = str(check(HILO, "random", rate=f"{float(solve(HILO, 'random').value):.8f}", games=10**9 + 7))
    assert "Wins" not in text and "few" not in text and "could hide an error" in text


def test_memory_does_not_grow_with_rows_of_single_games():
    claim = Claim(YAKELIN, OPTIMAL)

    def peak(games):
        tracemalloc.start()
        rows = ({"id": n, "won": n % 2} for n in range(games))
        assert read_results(rows, claim, None, {}, False, Settings()).samples[0].games == games
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(1000) + 100_000 > peak(10_000)


def test_rows_that_must_be_kept_respect_the_memory_limit(read):
    with pytest.raises(TooLargeError, match="--max-memory"):
        read("wins,games\n" + "1,2\n" * 40_000, max_memory="200MB")
