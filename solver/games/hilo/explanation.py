"""The rules of higher or lower in words, for any choice of its options."""

from solver.games.hilo.deck_rules import DeckRules
from solver.games.prizes import prizes_in_words

ACES = {
    "choose": "Before your first call, you choose whether aces are high or low.",
    "high": "Aces are high.",
    "low": "Aces are low.",
}
TIES = {
    "lose": "An equal rank makes the call wrong.",
    "win": "An equal rank makes the call right.",
    "push": "After an equal rank, you call again.",
    "higher": "An equal rank counts as higher.",
}
REPLACEMENT = {
    "none": "Cards that are turned stay out of the deck.",
    "all": "Every card comes from the full deck.",
    "previous": "Every card comes from the full deck, less the card showing.",
}


def explained(rules: DeckRules) -> list[str]:
    play = [
        f"A card is turned from a deck of {rules.cards}.",
        "Call the next one higher or lower than the one showing, and so on.",
        _goal(rules),
    ]
    details = [TIES[rules.ties]]
    if rules.same:
        details.append("You may also call same, which is right on an equal rank.")
    if swaps := [str(call) for call in rules.swap_before if call <= rules.last_call]:
        details.append(f"Before call {' and '.join(swaps)}, you may swap the card showing for the next.")
    details.append(ACES[rules.aces])
    if rules.jokers:
        details.append("A joker makes any call right, and the card showing stays.")
    details.append(REPLACEMENT[rules.replace])
    if rules.can_run_out:
        details.append("If the deck runs out first, you have finished.")
    return [" ".join(play), " ".join(details)]


def _goal(rules: DeckRules) -> str:
    calls = "one call" if rules.last_call == 1 else f"{rules.last_call} calls"
    fatal = "a wrong call" if rules.lives == 1 else f"wrong call number {rules.lives}"
    if rules.prizes:
        return prizes_in_words(rules.prizes)
    if rules.goal == "score":
        return f"You make {calls}, and score 1 for each that is right."
    if rules.goal == "streak":
        return f"You score 1 for each right call, in up to {calls}; {fatal} ends the game."
    return f"Get through {calls} to win; {fatal} loses."
