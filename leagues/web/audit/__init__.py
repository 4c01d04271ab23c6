"""The trail, the search for matches, and re-verifications."""
