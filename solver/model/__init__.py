"""What a game, a strategy, a card and a result are."""
