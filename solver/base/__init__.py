"""Errors, numbers, files, the cache and settings. Nothing here knows of games."""
