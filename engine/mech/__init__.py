"""Mech squads."""
