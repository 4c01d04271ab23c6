"""/healthz: whether the database, the broker and the sweep are alive."""

from datetime import datetime, timedelta
from typing import NamedTuple

from django.conf import settings
from django.db import Error as DatabaseError
from django.http import HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.http import require_safe

from leagues.matches import broker
from leagues.matches.selectors import last_sweep


class Health(NamedTuple):
    database: bool
    broker: bool
    sweep: bool
    last_sweep: datetime | None


def examine() -> Health:
    try:
        swept_at, database_is_up = last_sweep(), True
    except DatabaseError:
        swept_at, database_is_up = None, False
    patience = timedelta(seconds=max(60, 10 * settings.SWEEP_SECONDS))
    sweep_is_recent = swept_at is not None and timezone.now() - swept_at < patience
    return Health(database_is_up, broker.is_up(), sweep_is_recent, swept_at)


@require_safe
def healthz(request: HttpRequest) -> JsonResponse:
    health = examine()
    checks = {"database": health.database, "broker": health.broker, "sweep": health.sweep}
    well = all(checks.values())
    words = {name: "ok" if passed else "down" for name, passed in {"status": well, **checks}.items()}
    return JsonResponse({**words, "last_sweep": health.last_sweep}, status=200 if well else 503)
