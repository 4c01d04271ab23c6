"""Proof of a league's results: signatures, seals, the bundle's written form, and checking a bundle."""
