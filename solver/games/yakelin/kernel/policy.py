"""Solves optimal play for the dealer, or reads it from the cache."""

import numpy as np

from solver.base import cache
from solver.base.settings import Settings
from solver.games.yakelin.kernel.decks import shape_of
from solver.games.yakelin.kernel.policy_arrays import Guesses, fill_table, new_table
from solver.games.yakelin.rules import Yakelin
from solver.model.strategy import OPTIMAL
from solver.native.compiled import Array

PARTS = {"place": np.int64, "first_cell": np.int64, "table": np.int64, "runs": np.uint16}


def guesses_of(game: Yakelin, settings: Settings) -> Guesses:
    question = "good guesses", game
    if not (settings.cache and (parts := cache.load(question))):
        parts = {name: array.tobytes() for name, array in _solve(game, settings).items()}
        if settings.cache:
            cache.store(question, parts)
    place, first_cell, table, runs = (np.frombuffer(parts[name], kind) for name, kind in PARTS.items())
    shape = shape_of(min(game.suits, game.ranks), max(game.suits, game.ranks), game.guess_seen)
    return Guesses(shape, place.reshape(game.cards + 1, -1), first_cell, table.reshape(-1, 2), runs)


def _solve(game: Yakelin, settings: Settings) -> dict[str, Array]:
    from solver.games.yakelin.kernel.reach import rank_guesses, whole_game

    sweep = whole_game(game, OPTIMAL, settings)
    ranked = rank_guesses(sweep)
    place, sizes = np.zeros((game.cards + 1, game.cards + 1), np.int64), np.zeros(game.cards + 2, np.int64)
    tables: list[Array] = []
    runs: list[Array] = []
    for n in sweep.solved:
        for lane in sweep.lanes[n]:
            place[n, lane.table] = sweep.lanes[n].place(lane)
        keys, rankings = sweep.layers.pop(n).keys, ranked.pop(n)
        tables.append(new_table(len(keys)))
        fill_table(tables[-1], keys, rankings.start + sum(map(len, runs)))
        runs.append(rankings.runs)
        sizes[n + 1] = len(tables[-1])
    return dict(
        zip(PARTS, (place, sizes.cumsum(), np.concatenate(tables), np.concatenate(runs)), strict=True)
    )
