"""A player's own pages: their account, library, entries, workshop and lab."""
