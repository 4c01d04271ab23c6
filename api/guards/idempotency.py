"""`Idempotency-Key`: a request that is sent again gets its first reply, and does nothing twice.

A service validates first and then writes in one transaction, which is kept open to store the reply too. So
there is no state in between for a crash to leave behind, and of two requests at once, the one that stores
second is undone whole.
"""

import json
import re
from collections.abc import Callable, Mapping
from http import HTTPStatus

from django.db import IntegrityError
from django.utils.translation import gettext as _
from rest_framework.request import Request
from rest_framework.response import Response

from api.guards.replies import AnotherRequest, ReplySlot, is_password
from engine.text.remarks import InputError
from leagues.database import kept_open
from leagues.errors import Refusal, invalid
from leagues.names import name_key
from leagues.players.models import Player

HEADER = "Idempotency-Key"
METHODS = ("POST", "PUT")
KEY_PATTERN = r"^[!-~]{1,255}$"


class KeyReused(Refusal):
    status = HTTPStatus.UNPROCESSABLE_ENTITY


def once(request: Request, act: Callable[[], Response]) -> Response:
    """Call `act`, unless it has succeeded under this request's key. A refusal does not use the key up."""
    keyed = _KeyedRequest(request)
    if first := keyed.first_reply():
        return first
    try:
        with kept_open():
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
        self.request, key = request, request.headers[HEADER]
        if not re.fullmatch(KEY_PATTERN, key):
            message = _("An Idempotency-Key is 1 to 255 ASCII characters with no spaces. Send a new UUID.")
            raise invalid("invalid_idempotency_key", message)
        fields = request.data if isinstance(request.data, Mapping) else {}
        self.username = name_key(str(fields.get("username", "")))
        # Asking for a token is an account's act too. Other strangers have none, so they share their keys.
        signing_in = self.username if request.path_info == "/api/v1/tokens/" else None
        body = json.dumps(request.data, sort_keys=True, default=str)
        self.slot = ReplySlot(
            ("reply", request.user.pk or signing_in, key),
            (key, request.method, request.get_full_path(), body),
            has_password=any(map(is_password, fields)),
        )

    def first_reply(self) -> Response | None:
        if (row := self.slot.rows().first()) is None:
            return None
        try:
            status, data, *headers = self.slot.decrypt(row)
        except AnotherRequest:
            message = _("This Idempotency-Key was used for another route or body. Send a new key.")
            raise KeyReused("idempotency_key_reused", message) from None
        return Response(data, status, headers=dict(headers) | {"Idempotent-Replayed": "true"})

    def store(self, response: Response) -> None:
        user = self.request.user
        whose = {"pk": user.pk} if user.pk else {"username_key": self.username}
        player = Player.objects.filter(is_active=True, **whose).first()
        if user.pk and not player:  # This very request deleted the account.
            return
        headers = [(name, value) for name, value in response.items() if name == "Location"]
        self.slot.take(self.slot.encrypt([response.status_code, response.data, *headers]), player)
