"""Stand-ins, under the same names, for the examples that their fields alone cannot make small."""

import runpy
from pathlib import Path

from solver import pack

EXAMPLES = Path(__file__).parents[2] / "examples"


class Blackjack(runpy.run_path(str(EXAMPLES / "blackjack.py"))["Blackjack"]):
    @property
    def deck(self):
        """High cards make short hands."""
        copies = {1: 1, 6: 4, 10: 6}
        return {card: copies[card.rank] for card in pack(suits=1) if card.rank in copies}


class RedDog(runpy.run_path(str(EXAMPLES / "red_dog.py"))["RedDog"]):
    deck = pack(ranks=5, suits=3)
