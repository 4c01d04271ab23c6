"""Replies about public leagues, drawn once for each state of a league and shared by all its readers."""
