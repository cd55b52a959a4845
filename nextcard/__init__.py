"""The nextcard command."""
