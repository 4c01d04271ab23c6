"""Results to paste into a forum."""
