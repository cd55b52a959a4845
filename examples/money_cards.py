"""The Money Cards: bet at evens that the next card is higher or lower. Aces are high (14), and ties lose.

    nextcard solve examples/money_cards.py:MoneyCards --set calls=3 --set packs=0..1

The bank starts at 200, and gains 200 after call 3; a player who is broke sooner skips to there. Bets go in
steps of 50, and the last is at least half the bank. The card showing may be swapped before calls 1, 4 and 7.
From an endless shoe, the best play ends with 3,415.45 on average.
"""

from dataclasses import dataclass

from solver import Deal, Decision, Draw, End


@dataclass(frozen=True)
class MoneyCards:
    calls: int = 7
    packs: int = 0  # 0 is an endless shoe

    @property
    def deck(self):
        return dict.fromkeys(range(2, 15), 4 * self.packs)

    def turn(self, then):
        return Deal(then) if self.packs else Draw({card: (1, then(card)) for card in range(2, 15)})

    def start(self):
        return self.turn(lambda card: (0, 200, card, True))

    def step(self, state):
        made, bank, showing, may_swap = state
        if may_swap:
            swap = self.turn(lambda card: (made, bank, card, False))
            return Decision({"keep": (made, bank, showing, False), "swap": swap})

        def call(way, bet):
            right, wrong = self.after(made + 1, bank + bet), self.after(made + 1, bank - bet)
            return self.turn(lambda card: right(card) if way * (card - showing) > 0 else wrong(card))

        bets = [bet for bet in range(50, bank + 1, 50) if made + 1 < self.calls or 2 * bet >= bank]
        ways = {"higher": 1, "lower": -1}
        return Decision({f"{name}-{bet}": call(way, bet) for name, way in ways.items() for bet in bets})

    def after(self, made, bank):
        if self.calls > 3 >= made and (made == 3 or bank == 0):
            made, bank = 3, bank + 200
        end = End(bank) if made == self.calls or bank == 0 else None
        return lambda card: end or (made, bank, card, made in (3, 6))
