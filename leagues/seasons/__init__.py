"""Leagues with their staff, stages, entries, sealed submissions and lineups."""
