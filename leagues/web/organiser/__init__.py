"""The console, from which organisers run a league."""
