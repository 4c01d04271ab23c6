import json
from collections.abc import Iterable
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import transaction
from django.utils import timezone

from engine import digests
from engine.game import Json
from leagues.audit.models import Record, Trail
from leagues.players.actors import Actor


def record(trail_id: int, actor: Actor, action: str, /, **details: Any) -> None:
    record_all(trail_id, actor, [(action, details)])


def record_all(trail_id: int, actor: Actor, changes: Iterable[tuple[str, Json]]) -> None:
    """Append actions with their details, in the transaction that makes the changes."""
    if not transaction.get_connection().in_atomic_block:
        raise RuntimeError("A change and its record must share a transaction.")
    trail = Trail.objects.select_for_update(no_key=True).get(pk=trail_id)
    now = timezone.now()
    records = []
    for action, details in changes:
        new = Record(
            trail=trail,
            number=trail.length + 1,
            at=now,
            actor=actor.player.opaque_id if actor.player else None,
            action=action,
            details=json.loads(json.dumps(details, cls=DjangoJSONEncoder)),  # Hash what will be read back.
            previous=trail.head,
        )
        new.hash = digests.link(**new.content())
        trail.length, trail.head = new.number, new.hash
        records.append(new)
    Record.objects.bulk_create(records)
    trail.save(update_fields=["length", "head"])
