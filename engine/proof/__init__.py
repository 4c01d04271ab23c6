"""Proof of a league's results: signatures, fingerprints, the bundle's written form, and checking a bundle."""
