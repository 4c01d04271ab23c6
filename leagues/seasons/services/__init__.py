"""Writes. Each checks permission, locks the league, writes and audits in one transaction."""
