"""The games, formats and standings: plain Python, with no Django, clock or global randomness."""
