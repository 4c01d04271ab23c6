"""Each player's private library of characters."""
