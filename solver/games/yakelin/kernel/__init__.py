"""The compiled sweeps of Yakelin. With n cards unseen and t of them on the table,

    Q(deck, t, guess) = 1/n × ([guess is unseen] + Σ over other cards x of V(deck − x, t after x, guess))
    V(deck, t, last)  = the maximum, or a strategy's mean, of Q over the guesses legal after `last`

The terms, for a game of three ranks and two suits in which A♣, A♦, 2♣ and 3♣ are unseen:

column   A rank. The aces' column holds ♣ and ♦. With more suits than ranks, the two change places.
kind     The bit mask of a column's unseen suits: 0b11 for the aces, and 0b01 for the twos and the threes.
deck     The unseen cards up to renaming, as a count of each kind: one column of 0b11, and two of 0b01.
order    A renaming of the suits, such as ♣ ↔ ♦. Each deck is kept under just one.
layer    All the decks with n unseen cards, here 4. It depends only on the layer below.
child    The deck that is left when a card is turned. This deck has three, since 2♣ and 3♣ are alike.
slot     A class of guesses in a deck, as (kind, suit): (0b11, ♣), (0b11, ♦), and (0b01, ♣) for 2♣ or 3♣.
outcome  What a wrong card shares with the guess. After 2♣: A♦ is a miss, and 3♣ has the suit.
lane     A size of the table, with any cap on it. Lanes t = 1, 2, 3 and 4 are solved side by side.
limb     A digit of about 57 bits. Optimal play counts winning deals, V × n!, and 52! takes four limbs.
strip    The 32 cells that a loop handles at once.
row      One Q or V in every lane: all the lanes' lowest limbs, then their next. Strategies use floats.
term     A child's row, times the number of cards that lead to it: 2 × V(A♣ A♦ 2♣, t, A♦) for the guess A♦.

`sweep` drives the backward kernels, and `reach` the forward one. Importing this package, `lanes` or
`memory` does not load numba.
"""
