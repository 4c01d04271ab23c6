"""The server's signature on a trail's head."""

from django.conf import settings

from engine.game import Json
from engine.proof.signing import Signer, signer_for
from leagues.audit.models import Trail


def signer() -> Signer:
    return signer_for(settings.SIGNING_KEY)


def present_head(slug: str, trail_id: int) -> Json:
    trail = Trail.objects.get(pk=trail_id)
    return signer().head(league=slug, length=trail.length, hash=trail.head)
