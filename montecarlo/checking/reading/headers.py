"""What a column of results means, from its header, and the words for a win and a loss."""

import re
from collections.abc import Collection, Mapping

from montecarlo.checking.reading.numerals import looks_numeric
from solver.base.errors import RulesError

OUTCOMES = ("wins", "result", "rate", "payoff", "mean")
MEANINGS = (*OUTCOMES, "games", "losses", "strategy", "history", "ignore")
WON = {"win", "won", "w", "winner", "success", "victory"}
LOST = {"loss", "lose", "lost", "l", "loser", "fail", "failure", "defeat"}
YES = {"1", "1.0", "1,0", "true", "t", "yes", "y", "on"}
NO = {"0", "0.0", "0,0", "false", "f", "no", "n", "off"}
COUNTS = {"count", "counts", "freq", "frequency", "occurrences", "tally", "times"}  # beside an outcome

_FILLER = {"number", "num", "nb", "nr", "no", "n", "of", "the", "total", "count", "rules", "is"}
_SYNONYMS = {
    "wins": "wins win won successes success victories gameswon wongames",
    "result": "result results outcome gameresult ending",
    "rate": "rate winrate successrate probability prob p pwin winprob winprobability probabilitywin "
    "probabilitywinning chance winchance proportion winproportion winfraction winratio estimate frequency",
    "payoff": "payoff score payout points",
    "mean": "mean average meanscore averagescore avgscore meanpayoff averagepayoff",
    "games": "games n trials runs simulations sims samples samplesize iterations plays played gamesplayed",
    "losses": "losses lost failures gameslost",
    "strategy": "strategy strat policy",
    "history": "history",
    "table": "cardsontable tablecards tablesize cardsdealt startingcards",
    "rounds": "calls",
    "first_card": "startcard openingcard",
    "card_after_swap": "afterswap",
    "final_round": "lastround roundreached roundsplayed",
    "streak": "streaklength rightcalls correctcalls correctguesses",
    "cards_turned": "cardsflipped",
}
_KNOWN = {word: meaning for meaning, words in _SYNONYMS.items() for word in words.split()}
_PERCENT = re.compile(r"%|per ?cent(age)?|pct", re.IGNORECASE)


class Headers:
    """Reads headers, given a game's rules, its figures and endings, and the user's `HEADER=MEANING` pairs."""

    def __init__(
        self,
        rules: Collection[str],
        figures: Collection[str],
        endings: Collection[str],
        given: Mapping[str, str],
    ) -> None:
        meanings = (*MEANINGS, *figures, *rules)
        self.outcomes = (*OUTCOMES, "history", *(name for name in figures if name not in rules))
        self.results = WON | LOST | set(endings)
        self.known = {word: meaning for word, meaning in _KNOWN.items() if meaning in meanings}
        self.known |= {_key(name): name for name in (*figures, *rules) if name not in MEANINGS}
        self.given = {}
        for header, text in given.items():
            meaning = text.strip().lower().lstrip("-").replace("-", "_")
            if meaning not in meanings:
                allowed = ", ".join(name.replace("_", "-") for name in meanings)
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

    def merit(self, cells: list[str], following: list[str]) -> int:
        """The header is the row that names the most columns, best of all with a row of results below it."""
        meanings = [self.meaning(cell) for cell in cells]
        outcomes = [i for i, meaning in enumerate(meanings) if meaning in self.outcomes]
        if not outcomes or self._is_data(cells, following, outcomes):
            return 0
        below = [i for i in outcomes if i < len(following) and following[i] != cells[i]]
        fits = any(self._is_outcome(meanings[i], following[i]) for i in below)
        if any(map(looks_numeric, cells)) and not (fits and self._allows_numbers(cells, meanings)):
            return 0
        return (1000 if fits else 0) + sum(meaning != "ignore" for meaning in meanings)

    def _is_data(self, cells: list[str], following: list[str], outcomes: list[int]) -> bool:
        """A row may have a header's word, as a game that was won has "win"."""
        first = outcomes[0]
        if not all(plain(cells[i]) in WON for i in outcomes):
            return False
        if first >= len(following):
            return len(cells) == 1
        return plain(following[first]) in self.results and (len(cells) == 1 or plain(cells[first]) == "win")

    def _allows_numbers(self, cells: list[str], meanings: list[str]) -> bool:
        """A number is a header only if the user maps it, or if it stands beside headers that are known."""
        if self.given and self.given.keys() <= set(map(plain, cells)):
            return True
        return sum(meaning != "ignore" for meaning in meanings) >= 2

    def _is_outcome(self, meaning: str, cell: str) -> bool:
        if meaning == "history":
            return bool(cell)
        return looks_numeric(cell) or plain(cell) in self.results | YES | NO


def is_percent(header: str) -> bool:
    return bool(_PERCENT.search(header))


def plain(text: str) -> str:
    """Lower case, with single spaces between words."""
    return " ".join(text.replace("_", " ").casefold().split())


def _key(header: str) -> str:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", header).casefold())
    return "".join([word for word in words if word not in _FILLER] or [w for w in words if w == "n"])
