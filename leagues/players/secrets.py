"""Secrets that are shown once and stored hashed: tokens and invitation codes."""

import hashlib
import secrets


def new_secret(prefix: str) -> str:
    return f"{prefix}_{secrets.token_urlsafe(32)}"


def digest_of(secret: str) -> str:
    # A secret has 256 random bits, so a fast, unsalted hash is enough, and can be looked up.
    return hashlib.sha256(secret.encode()).hexdigest()
