"""A season's whole life as plain data and functions, with no database and no clock.

`state` is the data. `lineup.lock` reveals who plays a matchday, and `play` plays and finishes it. `repairs`
follows a ruling, and `mending` voids a lock or removes a stage. The service loads a season, calls these and
stores what they did. The verifier calls the same ones.
"""
