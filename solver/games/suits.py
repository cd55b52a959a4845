"""The suits as moves."""

SUIT_WORDS = ("clubs", "diamonds", "hearts", "spades")
