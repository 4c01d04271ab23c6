"""Following a league: its stages, tables and entries."""
