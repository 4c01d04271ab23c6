"""Keeping a public site fit to read: reports, and what admins and organisers do about abuse."""
