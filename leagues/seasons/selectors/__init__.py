"""Reads. Those that take an actor return only what that actor may see."""
