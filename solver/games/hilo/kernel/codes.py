"""The numbers that are compiled into the kernels."""

RIGHT, WRONG, TIE, SWAP = OUTCOMES = range(4)  # of a card turned
BEST, COUNTING, THRESHOLD, RANDOM, LARGER_SIDE = range(5)  # the style in which calls are played
OFFER, ACES, CALL = range(3)  # decisions
LOW, HIGH, CHOOSE = range(3)  # aces
