"""Judging a simulation against the exact answer."""
