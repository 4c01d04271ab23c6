"""Flip-Flop as the pages see it. Each module implements its namesake in `engine.display`."""
