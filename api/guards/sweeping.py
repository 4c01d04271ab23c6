from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from api.guards.models import Counter, StoredReply
from leagues.players.models import Player

_AT_ONCE = 900


def sweep() -> None:
    """Forget what has expired, and the replies of closed accounts."""
    now = timezone.now()
    _delete(Counter.objects.filter(expires_at__lte=now))
    _delete(StoredReply.objects.filter(expires_at__lte=now))
    _delete(StoredReply.objects.filter(player__in=Player.objects.filter(is_active=False)))


def _delete(rows: QuerySet[Counter] | QuerySet[StoredReply]) -> None:
    if rows.exists():  # Most sweeps find nothing, and need not queue for SQLite's write lock.
        with transaction.atomic():
            # Waiting for a row could deadlock with a sign-in, which holds several.
            free = rows.select_for_update(skip_locked=True).values_list("pk", flat=True)[:_AT_ONCE]
            rows.filter(pk__in=list(free)).delete()
