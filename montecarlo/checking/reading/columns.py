"""What a column of results means, from its header, and the words for a win and a loss."""

import re
from collections.abc import Collection, Mapping

from solver.base.errors import RulesError

OUTCOMES = ("wins", "result", "rate", "payoff", "mean")
MEANINGS = (*OUTCOMES, "games", "losses", "strategy", "ignore")
WON = {"win", "won", "w", "winner", "success", "victory"}
LOST = {"loss", "lose", "lost", "l", "loser", "fail", "failure", "defeat"}
LOST |= {"wrong call", "tie", "empty table", "no legal guess"}
YES = {"1", "1.0", "1,0", "true", "t", "yes", "y", "on"}
NO = {"0", "0.0", "0,0", "false", "f", "no", "n", "off"}

_FILLER = {"number", "num", "nb", "nr", "no", "n", "of", "the", "total", "count", "rules", "is"}
_SYNONYMS = {
    "wins": "wins win won successes success victories gameswon wongames",
    "result": "result results outcome gameresult",
    "rate": "rate winrate successrate probability prob p pwin winprob winprobability probabilitywin "
    "probabilitywinning chance winchance proportion winproportion winfraction winratio estimate frequency",
    "payoff": "payoff score payout points",
    "mean": "mean average meanscore averagescore avgscore meanpayoff averagepayoff",
    "games": "games n trials runs simulations sims samples samplesize iterations plays played gamesplayed",
    "losses": "losses lost failures gameslost",
    "strategy": "strategy strat policy",
    "table": "cardsontable tablecards tablesize cardsdealt startingcards",
    "rounds": "calls",
}
_KNOWN = {word: meaning for meaning, words in _SYNONYMS.items() for word in words.split()}
_PERCENT = re.compile(r"%|per ?cent(age)?|pct", re.IGNORECASE)


class Headers:
    """Reads headers, given a game's rules and the user's own `HEADER=MEANING` pairs."""

    def __init__(self, rules: Collection[str], given: Mapping[str, str]) -> None:
        self.known = {word: meaning for word, meaning in _KNOWN.items() if meaning in (*MEANINGS, *rules)}
        self.known |= {_key(rule): rule for rule in rules if rule not in MEANINGS}
        self.given = {}
        for header, text in given.items():
            meaning = text.strip().lower().lstrip("-").replace("-", "_")
            if meaning not in (*MEANINGS, *rules):
                allowed = ", ".join([*MEANINGS, *(rule.replace("_", "-") for rule in rules)])
                raise RulesError(f"--column {header}={text}: the meaning must be one of {allowed}")
            self.given[plain(header)] = meaning

    def meaning(self, header: str) -> str:
        if plain(header) in self.given:
            return self.given[plain(header)]
        if plain(header) == "is chance":  # a flag in our own CSV
            return "ignore"
        key = _key(_PERCENT.sub(" ", header))
        if is_percent(header) and (not key or self.known.get(key) in ("wins", "rate")):
            return "rate"
        return self.known.get(key, "ignore")


def is_percent(header: str) -> bool:
    return bool(_PERCENT.search(header))


def plain(text: str) -> str:
    """Lower case, with single spaces between words."""
    return " ".join(text.replace("_", " ").casefold().split())


def _key(header: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).casefold())
    return "".join([word for word in words if word not in _FILLER] or [w for w in words if w == "n"])
