"""What a re-verification compares, one step to a module. Nothing here writes, or uses a game's fast path."""
