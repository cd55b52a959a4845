"""The questions that can be asked of any game."""
