"""The commands. Each is a thin call of the library function of the same name, or nearly."""

from nextcard.commands import solving, sampling, playing, structure, pages, upkeep  # isort: skip  (help's order)

__all__ = ["pages", "playing", "sampling", "solving", "structure", "upkeep"]
