"""Higher or lower, the game of Play Your Cards Right."""
