"""Simulators such as people write, each right unless it is given a bug. They share no code with ours."""

import random

from solver import HigherLower, Yakelin

HILO = HigherLower(aces="low", swap_before=())  # with the strategy simple
YAKELIN = Yakelin()  # with the strategy random
HILO_BUGS = ("ties win", "cards put back", "threshold off by one", "ace at both ends", "biased shuffle")
RANKS = ["A", *map(str, range(2, 11)), "J", "Q", "K"]


def hilo_games(games, bug=None, seed=0, first_card=None):
    """With the bug "card from the bottom", the forced `first_card` is not taken out of the deck."""
    rng = random.Random(seed)
    for _ in range(games):
        deck = [rank for rank in range(13) for _ in range(4)]
        if first_card:
            deck.remove(12 if bug == "card from the bottom" else RANKS.index(first_card))
            cards = [RANKS.index(first_card), *rng.sample(deck, 5)]
        elif bug == "biased shuffle":
            for place in range(52):
                other = int(rng.random() * 52)
                deck[place], deck[other] = deck[other], deck[place]
            cards = deck[:6]
        else:
            cards = rng.choices(deck, k=6) if bug == "cards put back" else rng.sample(deck, 6)
        yield _hilo_game(cards, bug)


def _hilo_game(cards, bug):
    history, result = [RANKS[cards[0]]], "win"
    for call in range(1, 6):
        showing, card = cards[call - 1], cards[call]
        higher = showing < (7 if bug == "threshold off by one" else 6)
        history += ["higher" if higher else "lower", RANKS[card]]
        if card == showing:
            result = "win" if bug == "ties win" else "tie"
        elif (card > showing) != higher and not (bug == "ace at both ends" and card == 0):
            result = "wrong call"
        if result != "win":
            break
    return {"result": result, "final_round": call, "first_card": history[0], "history": " ".join(history)}


def yakelin_games(games, bug=None, seed=0):
    rng = random.Random(seed)
    pack = [(rank, suit) for rank in RANKS for suit in "CDHS"]
    for _ in range(games):
        deck = rng.sample(pack, 52)
        table, last, history, result = 10, ("", ""), [], "empty table"
        while table:
            legal = [card for card in deck if card[0] != last[0] and card[1] != last[1]]
            if not legal:
                result = "no legal guess"
                break
            last, card = rng.choice(legal), deck.pop()
            history += ["".join(last), "".join(card)]
            if card == last:
                result = "win"
                break
            table = min(table + (card[1] == last[1]) + 2 * (card[0] == last[0]), len(deck) + 1)
            table = (min(table, 10) if bug == "hidden cap" else table) - 1
        yield {"result": result, "cards_turned": len(history) // 2, "history": " ".join(history)}


def without_histories(games):
    return ({key: value for key, value in game.items() if key != "history"} for game in games)


def wins_alone(games):
    won = [game["result"] == "win" for game in games]
    return [{"wins": sum(won), "games": len(won)}]
