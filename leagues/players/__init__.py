"""Accounts, their API tokens, and who is acting."""
