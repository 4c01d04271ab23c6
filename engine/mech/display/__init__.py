"""Mech squads as the pages see them. Each module implements its namesake in `engine.display`."""
