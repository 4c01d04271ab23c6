"""`Idempotency-Key`: a request that is sent again gets its first reply, and does nothing twice.

The reply is stored in the transaction that does the work. So there is no state in between for a crash to
leave behind, and of two requests at once, the one that stores second is undone whole.
"""

import hashlib
import json
import os
import re
from collections.abc import Callable, Mapping
from datetime import timedelta
from functools import cached_property
from http import HTTPStatus

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from django.db import IntegrityError
from django.utils import timezone
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.encoders import JSONEncoder

from api.guards.late_transaction import late_transaction
from api.guards.limits import key_of, refund, spend
from api.guards.models import StoredReply
from engine.remarks import InputError
from leagues.errors import Refusal, invalid
from leagues.names import name_key
from leagues.players.models import Player

HEADER = "Idempotency-Key"
METHODS = ("POST", "PUT")
KEY_PATTERN = r"^[!-~]{1,255}$"
KEPT_FOR = timedelta(hours=24)
_NONCE = 12


class KeyReused(Refusal):
    status = HTTPStatus.UNPROCESSABLE_ENTITY


def once(request: Request, act: Callable[[], Response]) -> Response:
    """Call `act`, unless it has succeeded under this request's key. A refusal does not use the key up."""
    keyed = _KeyedRequest(request)
    if first := keyed.first_reply():
        return first
    try:
        with late_transaction():
            try:
                response = act()
            except (Refusal, InputError) as error:
                refusal = error  # Not raised here, which would undo a refusal's own record in the trail.
            else:
                keyed.store(response)
                return response
        raise refusal
    except (Refusal, InputError, IntegrityError):
        # A twin may have come first: it has taken the name, say, or the key itself.
        if first := keyed.first_reply():
            return first
        raise


class _KeyedRequest:
    def __init__(self, request: Request) -> None:
        self.request, self.key = request, request.headers[HEADER]
        if not re.fullmatch(KEY_PATTERN, self.key):
            message = _("An Idempotency-Key is 1 to 255 ASCII characters with no spaces. Send a new UUID.")
            raise invalid("invalid_idempotency_key", message)
        self.fields = request.data if isinstance(request.data, Mapping) else {}
        self.username = name_key(str(self.fields.get("username", "")))
        # Asking for a token is an account's act too. Other strangers have none, so they share their keys.
        signing_in = self.username if request.path_info == "/api/v1/tokens/" else None
        self.row_key = key_of("reply", request.user.pk or signing_in, self.key)
        self.cipher = self._cipher()

    def _cipher(self) -> AESGCM:
        """Keyed by the whole request, none of which is stored. Another request cannot decrypt the reply."""
        body = json.dumps(self.request.data, sort_keys=True, default=str)
        secret = bytes.fromhex(key_of(self.key, self.request.method, self.request.get_full_path(), body))
        if self.has_password:
            # Else a copy of the data folder would offer a quicker way to test guesses than Argon2.
            secret = hashlib.scrypt(secret, salt=self.row_key.encode(), n=2**14, r=8, p=2, dklen=32)
        return AESGCM(secret)

    @cached_property
    def has_password(self) -> bool:
        return any("password" in str(name) for name in self.fields)

    def first_reply(self) -> Response | None:
        row = StoredReply.objects.filter(key=self.row_key, expires_at__gt=timezone.now()).first()
        if row is None:
            return None
        if self.has_password:  # Whether the reply opens tells whether the password is right.
            spend("password_check", self.row_key)
        stored = bytes(row.ciphertext)
        try:
            status, data = json.loads(self.cipher.decrypt(stored[:_NONCE], stored[_NONCE:], None))
        except InvalidTag:
            message = _("This Idempotency-Key was used for another route or body. Send a new key.")
            raise KeyReused("idempotency_key_reused", message) from None
        if self.has_password:
            refund("password_check", self.row_key)
        return Response(data, status, headers={"Idempotent-Replayed": "true"})

    def store(self, response: Response) -> None:
        user = self.request.user
        whose = {"pk": user.pk} if user.pk else {"username_key": self.username}
        player = Player.objects.filter(is_active=True, **whose).first()
        if user.pk and not player:  # This very request deleted the account.
            return
        nonce, now = os.urandom(_NONCE), timezone.now()
        plain = json.dumps([response.status_code, response.data], cls=JSONEncoder).encode()
        StoredReply.objects.filter(key=self.row_key, expires_at__lte=now).delete()
        StoredReply.objects.create(
            key=self.row_key,
            player=player,
            ciphertext=nonce + self.cipher.encrypt(nonce, plain, None),
            expires_at=now + KEPT_FOR,
        )
