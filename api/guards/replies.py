"""Replies kept for requests that may come again, encrypted so that only the same request opens one."""

import hashlib
import json
import os
from collections.abc import Iterable
from datetime import timedelta
from functools import cached_property
from typing import Any

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.db.models import QuerySet
from django.utils import timezone
from rest_framework.utils.encoders import JSONEncoder

from api.guards.limits import key_of, refund, spend
from api.guards.models import StoredReply
from leagues.players.models import Player

KEPT_FOR = timedelta(hours=24)
_NONCE = 12


class AnotherRequest(Exception):
    """The reply under this key is another request's."""


def is_password(field: object) -> bool:
    return "password" in str(field)


class ReplySlot:
    """Where one request's reply is kept. `name` finds its row, and `request` opens it; neither is stored."""

    def __init__(self, name: Iterable[object], request: Iterable[object], *, has_password: bool) -> None:
        self.key, self._request, self._has_password = key_of(*name), request, has_password

    @cached_property
    def _cipher(self) -> AESGCM:
        """Made only when needed, since a form is looked up before any rate limit has counted it."""
        secret = bytes.fromhex(key_of(*self._request))
        if self._has_password:
            # Else a copy of the data folder would offer a quicker way to test guesses than Argon2.
            secret = hashlib.scrypt(secret, salt=self.key.encode(), n=2**14, r=8, p=2, dklen=32)
        return AESGCM(secret)

    def rows(self) -> QuerySet[StoredReply]:
        """Its row, if it has one that has not expired."""
        return StoredReply.objects.filter(key=self.key, expires_at__gt=timezone.now())

    def take(self, ciphertext: bytes = b"", player: Player | None = None) -> None:
        """Make its row. Raises `IntegrityError` if a twin has done so."""
        now = timezone.now()
        StoredReply.objects.filter(key=self.key, expires_at__lte=now).delete()
        StoredReply.objects.create(
            key=self.key, player=player, ciphertext=ciphertext, expires_at=now + KEPT_FOR
        )

    def encrypt(self, reply: object) -> bytes:
        nonce = os.urandom(_NONCE)
        return nonce + self._cipher.encrypt(nonce, json.dumps(reply, cls=JSONEncoder).encode(), None)

    def decrypt(self, row: StoredReply) -> Any:
        """Return the reply, or raise `AnotherRequest` or `TooManyRequests`."""
        if self._has_password:  # Whether the reply opens tells whether the password is right.
            spend("password_check", self.key)
        stored = bytes(row.ciphertext)
        try:
            reply = json.loads(self._cipher.decrypt(stored[:_NONCE], stored[_NONCE:], None))
        except InvalidTag:
            raise AnotherRequest from None
        if self._has_password:
            refund("password_check", self.key)
        return reply
