import json
import secrets
from collections.abc import Iterable
from datetime import UTC, datetime
from functools import cache
from typing import Any

from django.core.serializers.json import DjangoJSONEncoder
from django.db import connection, transaction
from django.utils import timezone

from engine import digests
from engine.values import Json
from leagues.audit.masks import STAND_IN, Masks, with_texts
from leagues.audit.models import Mask, Record, Trail
from leagues.players.actors import Actor


class _Encoder(DjangoJSONEncoder):
    def default(self, o: Any) -> Any:
        return super().default(o.astimezone(UTC) if isinstance(o, datetime) else o)


def as_recorded(details: Json) -> Json:
    """Plain JSON, as it will be read back. Times are in UTC, so that one moment has one spelling."""
    return dict(json.loads(json.dumps(details, cls=_Encoder)))


def start_trail() -> Trail:
    return Trail.objects.create()


def erase_trail(trail_id: int) -> None:
    """Only for a league that is deleted before any lock, and so has no result to prove."""
    Mask.objects.filter(trail=trail_id).delete()
    with connection.cursor() as cursor:
        for model, column in ((Record, "trail_id"), (Trail, "id")):
            cursor.execute(f"DELETE FROM {model._meta.db_table} WHERE {column} = %s", [trail_id])


def record(trail_id: int, actor: Actor, action: str, /, **details: Any) -> None:
    record_all(trail_id, actor, [(action, details)])


def record_all(trail_id: int, actor: Actor, changes: Iterable[tuple[str, Json]]) -> list[Record]:
    """Append actions with their details, in the transaction that makes the changes."""
    if not transaction.get_connection().in_atomic_block:
        raise RuntimeError("A change and its record must share a transaction.")
    trail = Trail.objects.select_for_update(no_key=True).get(pk=trail_id)
    now = timezone.now()
    records: list[Record] = []
    masks = cache(lambda: Masks(Mask.objects.filter(trail=trail)))

    def original(text: str) -> str:
        """The trail holds no stand-in, and the service itself is never refused."""
        return masks().as_recorded(text) if actor.player else masks().original(text)

    for action, details in changes:
        new = Record(
            trail=trail,
            number=trail.length + len(records) + 1,
            at=now,
            actor=actor.player.opaque_id if actor.player else None,
            action=action,
            details=with_texts(action, as_recorded(details), original),
            previous=records[-1].hash if records else trail.head,
        )
        new.hash = digests.link(**new.content())
        records.append(new)
    trail.extend(records)
    return records


def put_on_mask(original: str = "", /, **which: Any) -> Mask:
    """Return the mask that `which` describes, making it for that `original` if there is none."""
    return Mask.objects.get_or_create(
        **which, defaults={"text": original, "stand_in": STAND_IN + secrets.token_hex(4)}
    )[0]


def take_off_mask(mask: Mask) -> None:
    mask.delete()


def forget_stories(entries: Iterable[int]) -> None:
    """Those that were masked, for an account that is being deleted."""
    Mask.objects.filter(part=Mask.Part.STORY, entry__in=entries).update(text="")


def inherit_masks(source: int, trail_id: int) -> bool:
    """Mask in a new trail the texts of `source`, until the same actions are undone. Return if any are."""
    masks = list(Mask.objects.filter(trail=source, part=Mask.Part.TEXT))
    for old in masks:
        put_on_mask(old.text, part=old.part, trail_id=trail_id, text=old.text).actions.set(old.actions.all())
    return bool(masks)
