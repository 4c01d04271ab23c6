"""Flip-Flop's lab: searches of the legal builds, on the kernel."""
