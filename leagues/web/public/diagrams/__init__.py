"""Crosstables, brackets, rounds and statistics."""
