"""Measurements against the project's targets, each beside its baseline. Run `python -m benchmarks`."""
