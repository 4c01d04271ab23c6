"""Watching a match, and the tutorial."""
