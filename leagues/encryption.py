"""Secrets that the server must read back, and so cannot hash. They are kept under its secret key."""

from base64 import b64decode, b64encode
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESSIV
from django.db import models
from django.utils.crypto import salted_hmac


def _cipher(key: str | None) -> AESSIV:
    return AESSIV(salted_hmac(__name__, "stored secrets", key, algorithm="sha512").digest())


def encrypt(text: str, key: str | None = None) -> str:
    """Equal texts give equal ciphertext, so that a column can be searched for one."""
    return b64encode(_cipher(key).encrypt(text.encode(), None)).decode() if text else ""


def decrypt(stored: str, key: str | None = None) -> str:
    """Empty if it was stored under another key."""
    try:
        return _cipher(key).decrypt(b64decode(stored), None).decode() if stored else ""
    except InvalidTag:
        return ""


class EncryptedText(models.TextField[str, str]):
    def get_prep_value(self, value: Any) -> str:
        return encrypt(value)

    def from_db_value(self, value: str, *_more: object) -> str:
        return decrypt(value)
