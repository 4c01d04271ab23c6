"""Locking a stage, playing its matches and ranking them."""
