"""Bundles, and re-verifying stages."""
