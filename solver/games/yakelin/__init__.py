"""Yakelin, Ben Houghton's game of naming the next card."""
