"""The compiled sweeps of higher or lower. They start at the first call: the general engine plays the opening.

The terms, with examples from a deck of four ranks and two suits, once A, A and 3 have been turned:

deck    The unseen cards: 2 2 3 4 4.
word    A deck as a digit for each rank that is not spent, which is how many of its cards are gone: 010.
        Only the order of ranks matters, so A A 2 4 4 is the same word. Its mirror image is it backwards.
band    A run of ranks that a fixed strategy treats alike, with a *marker* digit between bands. `simple`
        has the bands A 2 and 3 4, so there the word is 0|10.
layer   All the words with one number of cards, numbered in order without being listed (`words.py`).
place   Where the card showing lies in a word: 2r + 1 at digit r, and 2r in the gap before it, if its rank
        is spent. With the 3 showing, the place in 010 is 3; with an ace showing, it is 0.
lane    All else that a state holds: calls made, lives, and whether a swap is on offer (`lanes.py`).
state   A word, a place and a lane.
row     The values that one more card can lead to from one word, side by side: a *cell* for each digit.
        So the state with the 3 showing is kept in cell 1 of the row of 000, the deck before that card.
limb    A value is a whole number of deals, too long for an int64, so it is cut into limbs of some 55 bits.
sign    Which of two moves is made: 1 for keep or higher, -1 for swap or lower, 0 for a fair coin.

`plan.py` sizes a sweep. `sweep.py` drives `backward.py` for values, and `reach.py` drives `forward.py` for
the chance to reach each state; `decks.py` is the walk over words that they share. `calls.py` is the
way in, and `lookup.py` reads the recorded signs for the simulator.
"""
