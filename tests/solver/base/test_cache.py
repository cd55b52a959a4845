import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import fields, replace

import pytest

from solver import HigherLower, Yakelin, solve
from solver.base import cache, source

SMALL = HigherLower(ranks=4, suits=2, rounds=3)
OTHER_RULES = {
    SMALL: {
        "ranks": 5,
        "suits": 3,
        "rounds": 2,
        "aces": "low",
        "swap_before": (2,),
        "ties": "win",
        "lives": 2,
        "replace": "all",
        "goal": "score",
        "jokers": 1,
        "same": True,
        "prizes": (1, 2, 3),
    },
    Yakelin(3, 3, 3): {
        "ranks": 4,
        "suits": 2,
        "table": 2,
        "suit_reward": 0,
        "rank_reward": 1,
        "allow_repeat": True,
        "capped": True,
        "guess_seen": True,
    },
}


def test_asking_again_comes_from_the_cache():
    first, again = solve(SMALL), solve(SMALL)
    assert (first.cached, again) == (False, replace(first, cached=True))
    assert not solve(SMALL, cache=False).cached
    assert not solve(SMALL, "counting").cached


@pytest.mark.parametrize("game", OTHER_RULES)
def test_every_rule_is_in_the_key(game):
    assert OTHER_RULES[game].keys() == {field.name for field in fields(game)}
    solve(game)
    for rule, value in OTHER_RULES[game].items():
        assert not solve(replace(game, **{rule: value})).cached


def test_a_float_is_never_given_for_a_fraction():
    game = Yakelin(ranks=13, suits=2, table=3)
    assert solve(game, "random").value.fraction is None
    assert solve(game, "random", exact=True).value.fraction is not None


def test_the_users_own_code_is_never_cached(cache_folder):
    class Variant(HigherLower):
        pass

    solve(Variant(ranks=3, rounds=2))
    solve(SMALL, lambda game, at: next(iter(game.step(at).moves)))
    assert list(cache_folder.iterdir()) == []


def test_damage_at_any_byte_gives_no_wrong_answer(cache_folder):
    value = solve(SMALL).value
    (path,) = cache_folder.iterdir()
    whole = path.read_bytes()
    for place in range(0, len(whole), 7):
        for damaged in whole[:place], whole[:place] + bytes([whole[place] ^ 1]) + whole[place + 1 :]:
            path.write_bytes(damaged)
            assert solve(SMALL).value == value


def test_a_misplaced_or_stale_entry_is_not_believed(cache_folder, monkeypatch):
    solve(SMALL)
    (own,) = cache_folder.iterdir()
    solve(SMALL, "random")
    shutil.copy(next(path for path in cache_folder.iterdir() if path != own), own)
    assert not solve(SMALL).cached
    monkeypatch.setattr(source, "fingerprint", lambda: "another release")
    assert not solve(SMALL).cached


def test_an_unwritable_cache_is_no_error(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NEXTCARD_CACHE", str(tmp_path / "file" / "cache"))
    assert solve(SMALL).value == solve(SMALL, cache=False).value


def test_the_limit_drops_the_oldest_and_only_our_own(cache_folder, monkeypatch, nextcard):
    (cache_folder / "notes.zip").write_text("mine")
    monkeypatch.setenv("NEXTCARD_CACHE_LIMIT", "3kB")
    for rounds in range(1, 8):
        solve(replace(SMALL, rounds=rounds))
        assert sum(status.st_size for status in cache.entries().values()) <= 3000
    assert solve(replace(SMALL, rounds=7)).cached
    assert not solve(replace(SMALL, rounds=1)).cached
    assert "Entries 0" in " ".join(nextcard("cache --clear").out.split())
    assert [path.name for path in cache_folder.iterdir()] == ["notes.zip"]


def test_several_threads_may_solve_at_once():
    games = [HigherLower(rounds=4), Yakelin(ranks=5, table=4)] * 6
    with ThreadPoolExecutor(6) as pool:
        found = [solution.value for solution in pool.map(solve, games)]
    assert found == [solve(game, cache=False).value for game in games[:2]] * 6


def test_a_renamed_strategy_is_the_users_own_and_never_cached():
    game = HigherLower(ranks=4, suits=2, rounds=3, replace="all")
    for name in ("simple", "random"):
        mine = solve(game, replace(game.strategies[name], name="mine"))
        assert mine.value == solve(game, name).value and not mine.cached


def test_an_answer_from_the_cache_equals_a_fresh_one():
    game = HigherLower(ranks=4, suits=2, rounds=3, replace="all")
    fresh, kept = solve(game, "simple"), solve(game, game.strategies["simple"])
    assert kept.cached and kept == fresh == solve(game, "simple", cache=False)
