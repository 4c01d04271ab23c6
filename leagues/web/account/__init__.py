"""Signing up and in, and looking after an account."""
