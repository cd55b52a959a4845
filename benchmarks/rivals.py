"""What the peers are given: a PRISM model of the plain rules for Storm, and a `functools.cache` recursion."""

import tempfile
from fractions import Fraction
from functools import cache
from itertools import permutations, product
from math import factorial, perm


def hilo_prism(game):
    """The count of each rank, the card showing and the calls made. Wins share a state, as do losses."""
    ranks, last = range(1, game.ranks + 1), game.rounds - 1
    over = "&".join(f"(c{rank}'=0)" for rank in ranks) + "&(showing'=0)&(calls'={})"

    def command(guard, right):
        share = f"({'+'.join(f'c{card}' for card in right) or 0})/n"
        lose = f"1-{share}:{over.format(last + 2)}"
        turns = [f"c{r}/n:(c{r}'=max(c{r}-1,0))&(showing'={r})&(calls'=calls+1)" for r in right]
        return f"""[] {guard} & calls<{last} -> {" + ".join([*turns, lose])};
            [] {guard} & calls={last} -> {share}:{over.format(last + 1)} + {lose};"""

    calls = (command(f"showing={r}", side) for r in ranks for side in (ranks[: r - 1], ranks[r:]))
    return f"""mdp formula n = {"+".join(f"c{rank}" for rank in ranks)}; module hilo
        {" ".join(f"c{rank}:[0..{game.suits}] init {game.suits};" for rank in ranks)}
        showing:[0..{game.ranks}] init 0; calls:[-1..{last + 2}] init -1;
        {command("showing=0", ranks)} {" ".join(calls)} endmodule label "win" = calls={game.rounds};"""


def yakelin_prism(game):
    """A bit for each card, the table and the last guess. All won games share one state."""
    cards = list(product(range(1, game.ranks + 1), range(1, game.suits + 1)))
    bit = {card: f"u{card[0]}_{card[1]}" for card in cards}

    def update(guess, card):
        if card == guess:
            return "1/n:(won'=true)&(t'=0)&(r'=0)&(s'=0)&" + "&".join(f"({bit[c]}'=0)" for c in cards)
        reward = game.rank_reward * (card[0] == guess[0]) + game.suit_reward * (card[1] == guess[1])
        return f"{bit[card]}/n:({bit[card]}'=0)&(t'=min(t+{reward},n)-1)&(r'={guess[0]})&(s'={guess[1]})"

    commands = (
        f"[] t>0 & {bit[g]}=1 & r!={g[0]} & s!={g[1]} -> {' + '.join(update(g, card) for card in cards)};"
        for g in cards
    )
    return f"""mdp formula n = {"+".join(bit.values())}; module yakelin
        {" ".join(f"{name}:[0..1] init 1;" for name in bit.values())}
        t:[0..{game.cards}] init {game.table}; r:[0..{game.ranks}] init 0; s:[0..{game.suits}] init 0;
        won:bool init false; {" ".join(commands)} endmodule label "win" = won;"""


def storm(game):
    return chance_to_win((hilo_prism if game.name == "hilo" else yakelin_prism)(game))


def chance_to_win(prism):
    import stormpy

    with tempfile.NamedTemporaryFile("w", suffix=".prism") as file:
        file.write(prism)
        file.flush()
        program = stormpy.parse_prism_program(file.name)
    questions = stormpy.parse_properties('Pmax=? [F "win"]', program)
    model = stormpy.build_model[stormpy.Rational](program, questions)
    return Fraction(str(stormpy.model_checking(model, questions[0]).get_value(model.initial_states[0])))


def recursion(game):
    return (hilo_recursion if game.name == "hilo" else yakelin_recursion)(game)


def hilo_recursion(game):
    """Spent ranks are squeezed out and mirror images merged. It counts deals, in integers."""

    def turn(deck, rank, calls):
        below, above = tuple(filter(None, deck[:rank]))[::-1], tuple(filter(None, deck[rank + 1 :]))
        return deck[rank] * wins(*sorted((below, above)), deck[rank] - 1, calls)

    @cache
    def wins(below, above, equal, calls):
        if calls == 1:
            return max(sum(below), sum(above))
        deck = (*below[::-1], equal, *above)
        sides = range(len(below)), range(len(below) + 1, len(deck))
        return max(sum(turn(deck, rank, calls - 1) for rank in side) for side in sides)

    deals = sum(turn((game.suits,) * game.ranks, rank, game.rounds) for rank in range(game.ranks))
    return Fraction(deals, perm(game.cards, game.rounds + 1))


def yakelin_recursion(game):
    """A deck is its columns of unseen suits, the last guess's first, in their least form. It counts deals."""
    suits = range(game.suits)
    orders = [
        [sum((c >> s & 1) << order[s] for s in suits) for c in range(1 << game.suits)]
        for order in permutations(suits)
    ]

    @cache
    def canonical(own, others, suit):
        return min(
            (o[1 << suit], o[own], tuple(sorted(o[c] for c in others))) for o in orders if o[1 << suit] == 1
        )[1:]

    @cache
    def guess(own, others, table, n):  # the card of suit 0 in the column `own`
        total = factorial(n - 1)
        for i, suit in product(range(game.ranks), suits):
            columns = [own, *others]
            if columns[i] >> suit & 1 and (i or suit):
                columns[i] ^= 1 << suit
                left = min(table + game.rank_reward * (i == 0) + game.suit_reward * (suit == 0), n) - 1
                total += left and best(*canonical(columns[0], tuple(sorted(columns[1:])), 0), left, n - 1)
        return total

    @cache
    def best(own, others, table, n):
        legal = ((i, suit) for i, suit in product(range(len(others)), suits[1:]) if others[i] >> suit & 1)
        named = {
            canonical(others[i], tuple(sorted((own, *others[:i], *others[i + 1 :]))), s) for i, s in legal
        }
        return max((guess(*deck, table, n) for deck in named), default=0)

    full = (1 << game.suits) - 1
    return Fraction(guess(full, (full,) * (game.ranks - 1), game.table, game.cards), factorial(game.cards))
