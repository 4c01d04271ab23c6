"""Guests from a spreadsheet: reading it, and entering its rows."""
