"""/healthz: whether the database, the broker and the sweep are alive."""

from datetime import timedelta

from django.conf import settings
from django.db import Error as DatabaseError
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from leagues.matches import broker
from leagues.matches.selectors import last_sweep


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    try:
        swept_at, database_is_up = last_sweep(), True
    except DatabaseError:
        swept_at, database_is_up = None, False
    patience = timedelta(seconds=max(60, 10 * settings.SWEEP_SECONDS))
    checks = {
        "database": database_is_up,
        "broker": broker.is_up(),
        "sweep": swept_at is not None and timezone.now() - swept_at < patience,
    }
    words = {
        name: "ok" if passed else "down"
        for name, passed in {"status": all(checks.values()), **checks}.items()
    }
    return JsonResponse({**words, "last_sweep": swept_at}, status=200 if all(checks.values()) else 503)
