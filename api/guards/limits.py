"""Rate limits, counted in the database so that every process shares them, with or without Redis."""

import math
from datetime import datetime, timedelta
from http import HTTPStatus

from django.conf import settings
from django.db import connection
from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.translation import ngettext

from api.guards.addresses import address_of
from api.guards.models import Counter
from leagues.errors import Refusal
from leagues.players.models import Player
from leagues.web.caching.replies import READER

_BY_ADDRESS = {"sign_up", "password_reset"}
# One statement, since a read and then a write would let simultaneous requests through.
_SPEND = """
    INSERT INTO guards_counter AS counter (key, uses, expires_at) VALUES (%(key)s, 1, %(end)s)
    ON CONFLICT (key) DO UPDATE SET
        uses = CASE WHEN counter.expires_at <= %(now)s THEN 1 ELSE counter.uses + 1 END,
        expires_at = CASE WHEN counter.expires_at <= %(now)s THEN %(end)s ELSE counter.expires_at END
    WHERE counter.expires_at <= %(now)s OR counter.uses < %(most)s
"""


class TooManyRequests(Refusal):
    status = HTTPStatus.TOO_MANY_REQUESTS

    def __init__(self, limit: str, seconds: int) -> None:
        message = ngettext(
            "Too many requests of this kind (the limit '%(limit)s'). Try again in %(seconds)d second.",
            "Too many requests of this kind (the limit '%(limit)s'). Try again in %(seconds)d seconds.",
            seconds,
        )
        super().__init__("rate_limited", message % {"limit": limit, "seconds": seconds})
        self.seconds = seconds


def key_of(*parts: object) -> str:
    return salted_hmac("api.guards", ascii(parts), algorithm="sha256").hexdigest()


def spend(limit: str, *who: object) -> None:
    """Count one use, or raise `TooManyRequests`. A window opens at its first use."""
    if (rate := settings.RATE_LIMITS[limit]) is None:
        return
    key, now = key_of(limit, *who), timezone.now()
    times = {"now": _stored(now), "end": _stored(now + timedelta(seconds=rate.seconds))}
    with connection.cursor() as cursor:
        cursor.execute(_SPEND, {"key": key, "most": rate.uses, **times})
        if cursor.rowcount:
            return
    end = Counter.objects.filter(key=key).values_list("expires_at", flat=True).first() or now
    raise TooManyRequests(limit, max(1, math.ceil((end - now).total_seconds())))


def spend_for(request: HttpRequest, limit: str) -> None:
    """Count against the account, so that a club behind one address shares nothing; else the address."""
    request = request.META.get(READER, request)
    if limit not in _BY_ADDRESS and isinstance(request.user, Player):
        spend(limit, request.user.pk)
    else:
        spend(limit, address_of(request))


def refund(limit: str, *who: object) -> None:
    """For limits on failures. They spend first, so that guesses sent together are all counted."""
    Counter.objects.filter(key=key_of(limit, *who), uses__gt=0).update(uses=F("uses") - 1)


def _stored(time: datetime) -> str | None:
    return connection.ops.adapt_datetimefield_value(time)
