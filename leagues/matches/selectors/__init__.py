"""Reads. All but the organiser's views are open to whoever can see the league."""
