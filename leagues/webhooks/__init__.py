"""Telling other services of a league's events."""
