"""Lanes: the table sizes that are solved side by side in every row of a layer.

The kernels know nothing of rewards or caps. They are told only which lane leads to which.
"""

from collections.abc import Iterable, Sized
from typing import NamedTuple

from solver.games.yakelin.rules import Yakelin
from solver.native.limbs import PACK


class Lane(NamedTuple):
    cap: int  # 0 if there is none, or if it can no longer be reached
    table: int


def padded(lanes: Sized) -> int:
    """Rows hold whole packs of lanes."""
    return -(-len(lanes) // PACK) * PACK


def lane_of(game: Yakelin, unseen: int, table: int, cap: int) -> Lane:
    """A cap that no run of rewards can reach is dropped, so that capped games share lanes."""
    reward = max(game.suit_reward, game.rank_reward)
    growth = reward - 1  # a turn
    turns = max(0, (cap - table - reward) // growth + 1) if growth > 0 else 0  # until the table would pass it
    return Lane(cap if table + turns * growth + reward > cap and unseen - turns > cap else 0, table)


def first_lane(game: Yakelin) -> Lane:
    return lane_of(game, game.cards, game.table, game.table * game.capped)


def after(game: Yakelin, unseen: int, lane: Lane, reward: int) -> Lane | None:
    """The lane one card later, or None if the table is then empty."""
    table = min(lane.table + reward, unseen, lane.cap or unseen) - 1
    return lane_of(game, unseen - 1, table, lane.cap) if table else None


def reachable(game: Yakelin, unseen: int, lanes: Iterable[Lane]) -> list[list[Lane]]:
    """For each number of unseen cards up to `unseen`, the lanes that follow from those given."""
    layers = [sorted(set(lanes))]
    rewards = {0, game.suit_reward, game.rank_reward}
    for n in range(unseen, 0, -1):
        following = (after(game, n, lane, reward) for lane in layers[-1] for reward in rewards)
        layers.append(sorted({lane for lane in following if lane}))
    return layers[::-1]
