"""The one-time link with which a new site gets its admin."""

import secrets

from django.core import signing
from django.db import transaction
from django.utils.translation import gettext as _

from leagues.errors import Forbidden
from leagues.players.models import Player
from leagues.players.services import sign_up

_FIRST_ADMIN = "first-admin"
_FIRST_ADMIN_SECONDS = 24 * 3600


def first_admin_key() -> str | None:
    """The key of the link that makes the first admin; None once there is one."""
    return None if _has_admin() else signing.dumps(secrets.token_hex(4), salt=_FIRST_ADMIN)


def check_first_admin_key(key: str) -> None:
    refusal = Forbidden("link_used", _("This link has been used or has expired."))
    try:
        signing.loads(key, salt=_FIRST_ADMIN, max_age=_FIRST_ADMIN_SECONDS)
    except signing.BadSignature:
        raise refusal from None
    if _has_admin():
        raise refusal


@transaction.atomic
def make_first_admin(*, key: str, username: str, password: str) -> Player:
    check_first_admin_key(key)
    player = sign_up(username=username, password=password, invitation=None)
    player.is_staff = player.is_superuser = True
    player.save(update_fields=["is_staff", "is_superuser"])
    return player


def _has_admin() -> bool:
    return Player.objects.filter(is_superuser=True).exists()
