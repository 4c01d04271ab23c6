"""A stage's way from open to finished: `locking`, then `advancing` and `playing` in turn.

It ends in `concluding` and `rating`, to which a `ruling` brings it back.
"""
