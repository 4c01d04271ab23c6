"""A season's whole life as plain data and functions, with no database and no clock.

`state` is the data. `lineup.lock` reveals who plays, `play` plays and finishes a stage, and `repairs` follows
a ruling. The service loads a season, calls these and stores what they did. The verifier calls the same ones.
"""
