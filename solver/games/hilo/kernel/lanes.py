"""Lanes: all that a state holds besides its cards. The kernels are told only which lane leads to which."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from solver.base.settings import Settings
from solver.games.hilo.kernel.codes import OUTCOMES, RIGHT, SWAP, TIE
from solver.games.hilo.rules import HigherLower
from solver.games.prizes import prize_for

MANY = 20  # lanes in a layer: with fewer, a plan is made at once
PLENTY = -1  # in place of the calls made, once the deck must run out first and no swap is to come


class Lane(NamedTuple):
    calls: int
    lives: int
    offer: bool  # whether the player may swap before calling
    score: int = 0  # if it is told


class Lead(NamedTuple):
    """What follows a card."""

    lane: Lane | None = None  # None ends the game
    pays: int | Fraction = 0
    right: bool = False
    calls: int = 0
    ending: str = ""
    score: int = 0


@dataclass(frozen=True)
class Lanes:
    """The lanes of one game. Values need the fewest, and statistics may need to tell more apart."""

    game: HigherLower
    tell_rounds: bool = False
    tell_scores: bool = False

    def merged(self, unseen: int, lane: Lane) -> Lane:
        """Drop lives that cannot be lost, and a count of calls that cannot matter."""
        game, calls = self.game, lane.calls
        to_go = unseen if calls == PLENTY else min(game.last_call - calls, unseen)
        if to_go == unseen and not (self.tell_rounds or game.prizes):
            swap_to_come = any(calls + 1 < call <= calls + unseen for call in game.swap_before)
            calls = calls if swap_to_come else PLENTY
        return lane._replace(calls=calls, lives=min(lane.lives, to_go + 1))

    def lead(self, unseen: int, lane: Lane, outcome: int) -> Lead:
        game = self.game
        if lane.offer != (outcome == SWAP) or (outcome == TIE and (game.suits == 1 or game.ties == "higher")):
            return Lead()  # it cannot happen
        counts = outcome != SWAP and (outcome, game.ties) != (TIE, "push")
        right = outcome == RIGHT or (outcome, game.ties) == (TIE, "win")
        calls = lane.calls + 1 if counts and lane.calls != PLENTY else lane.calls
        lives = lane.lives - 1 if counts and not right and game.goal != "score" else lane.lives
        gain = int(right and game.keeps_score)
        score = lane.score + gain if self.tell_scores else 0
        if not lives:
            return Lead(None, 0, right, calls, "tie" if outcome == TIE else "wrong call", score)
        if calls == game.last_call or unseen == 1:
            win = prize_for(game.prizes, calls) if game.prizes else 1
            return Lead(None, gain if game.keeps_score else win, right, calls, "win", score)
        following = Lane(calls, lives, counts and calls + 1 in game.swap_before, score)
        return Lead(self.merged(unseen - 1, following), gain, right, calls)

    def reachable(
        self, starts: Iterable[tuple[int, Lane]], least: int, settings: Settings
    ) -> dict[int, list[Lane]]:
        """By unseen cards, from the most down to `least`: the lanes that follow from some (unseen, lane)."""
        given, layers = set(starts), dict[int, list[Lane]]()
        unseen, lowest, lanes = max(given)[0], min(given)[0], set[Lane]()
        while unseen >= least and (lanes or unseen >= lowest):
            lanes |= {self.merged(n, lane) for n, lane in given if n == unseen}
            layers[unseen] = sorted(lanes | {lane._replace(offer=False) for lane in lanes})
            leads = (self.lead(unseen, lane, outcome) for lane in layers[unseen] for outcome in OUTCOMES)
            lanes, unseen = {each.lane for each in leads if each.lane}, unseen - 1
            report_planning(settings, layers[unseen + 1], len(layers))
        return layers


def report_planning(settings: Settings, lanes: list[Lane], layers_done: int) -> None:
    if len(lanes) >= MANY:
        settings.report("Planning layers", layers_done)
