"""A player's own leagues, entries and library."""
