"""Replaying histories: whether each is legal and right, and whether the cards come as they should."""
