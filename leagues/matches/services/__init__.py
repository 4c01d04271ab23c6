"""A stage's way from open to finished: `locking`, then `advancing` and `playing` in turn."""
