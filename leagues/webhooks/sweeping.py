def sweep() -> None:
    """Set going whatever is due or was dropped."""
