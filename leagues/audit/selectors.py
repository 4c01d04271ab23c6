"""Reading a trail: its signed head, and its records narrowed."""

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db.models import Q, QuerySet

from engine.proof.signing import Signer, signer_for
from engine.values import Json
from leagues.audit.models import KeyFingerprint, Record, Trail


def signer() -> Signer:
    if not settings.SIGNING_KEY:  # Anyone could sign with that.
        raise ImproperlyConfigured("There is no signing key. `flipflop manage migrate` makes or asks for it.")
    return signer_for(settings.SIGNING_KEY)


def former_keys() -> list[str]:
    """The public keys that this server has signed with before, oldest first."""
    keys = KeyFingerprint.objects.filter(name=KeyFingerprint.SIGNING).exclude(value=signer().public_key)
    return list(dict.fromkeys(keys.order_by("pk").values_list("value", flat=True)))


def present_head(slug: str, trail_id: int) -> Json:
    trail = Trail.objects.get(pk=trail_id)
    return signer().head(league=slug, length=trail.length, hash=trail.head)


def with_action(records: QuerySet[Record], action: str) -> QuerySet[Record]:
    """Such as 'stage.locked', or 'stage' for all of those."""
    return records.filter(Q(action=action) | Q(action__startswith=f"{action}."))


def about_entry(records: QuerySet[Record], entry: int) -> QuerySet[Record]:
    """A ruling keeps its own details a level down."""
    return records.filter(Q(details__entry=entry) | Q(details__details__entry=entry))
