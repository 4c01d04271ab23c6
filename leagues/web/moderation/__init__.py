"""Reporting abuse, and a site admin's pages for dealing with it."""
