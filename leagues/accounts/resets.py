"""Resetting a forgotten password, by a link that is mailed or that the operator makes."""

import uuid
from dataclasses import dataclass
from http import HTTPStatus

from celery import current_app
from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.urls import reverse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from kombu.exceptions import OperationalError
from redis import RedisError

from leagues.accounts.credentials import hash_new_password, store_password
from leagues.accounts.footprint import note_in_trails
from leagues.database import writing
from leagues.errors import Conflict, Forbidden, Refusal
from leagues.players.actors import Actor
from leagues.players.models import Player

MAIL_RESET_LINKS = "accounts.mail_reset_links"


class _OperatorsKeys(PasswordResetTokenGenerator):
    """Signed apart from mailed keys, so that one cannot be passed off as the other to escape the trail."""

    key_salt = "leagues.accounts.resets.operator"


_MAILED, _OPERATORS = PasswordResetTokenGenerator(), _OperatorsKeys()


class Unavailable(Refusal):
    status = HTTPStatus.SERVICE_UNAVAILABLE


@dataclass(frozen=True)
class Reset:
    player: Player
    by_operator: bool


def can_mail() -> bool:
    """Links need a host that a request cannot choose freely."""
    return settings.HAS_MAIL and bool(settings.PUBLIC_URL or "*" not in settings.ALLOWED_HOSTS)


def ask_for_reset(*, email: str, site: str) -> None:
    """`site` is the address that the request came to. No account is looked up here, so none is revealed."""
    if not can_mail():
        message = _(
            "This server is not set up to send e-mail. Ask its operator for a one-time link, "
            "which they make with 'flipflop manage resetlink USERNAME'."
        )
        raise Conflict("no_mail_server", message)
    try:
        current_app.tasks[MAIL_RESET_LINKS].delay(email, settings.PUBLIC_URL or site, get_language())
    except (OperationalError, RedisError):
        raise Unavailable("mail_unavailable", _("E-mail cannot be sent now. Try again shortly.")) from None


def mailed_link(player: Player, site: str) -> str:
    return _link(player, site, _MAILED)


def make_reset_link(*, player: Player, actor: Actor, site: str) -> tuple[str, int]:
    """The link, and how many leagues' trails now tell of it: its holder could read the player's sheets."""
    if not actor.is_operator:
        raise Forbidden("not_the_operator", _("Reset links are made on the server's command line."))
    if not player.is_active:
        raise Conflict("account_inactive", _("This account is deactivated. Activate it in the admin first."))
    with writing():
        return _link(player, site, _OPERATORS), note_in_trails(player, actor, "account.reset_link_made")


def check_reset_key(key: str) -> Reset:
    """A key dies of age, and when the password, the e-mail address or the last sign-in changes."""
    account, _dot, token = key.partition(".")
    try:
        player = Player.objects.get(opaque_id=uuid.UUID(account), is_active=True)
    except (ValueError, Player.DoesNotExist):
        raise _link_used() from None
    for keys in (_MAILED, _OPERATORS):
        if keys.check_token(player, token):
            return Reset(player, by_operator=keys is _OPERATORS)
    raise _link_used()


def reset_password(*, key: str, new_password: str) -> Player:
    """Ends every session and token."""
    player = check_reset_key(key).player
    hashed = hash_new_password(player, new_password)
    with writing():
        Player.objects.select_for_update(no_key=True).get(pk=player.pk)
        reset = check_reset_key(key)  # Again, under the lock: of two uses at once, one loses.
        store_password(reset.player, hashed)
        if reset.by_operator:
            note_in_trails(reset.player, Actor(reset.player), "account.reset_link_used")
    return reset.player


def _link(player: Player, site: str, keys: PasswordResetTokenGenerator) -> str:
    key = f"{player.opaque_id.hex}.{keys.make_token(player)}"
    return site.rstrip("/") + reverse("reset-password", args=[key])


def _link_used() -> Forbidden:
    return Forbidden("link_used", _("This link has been used or has expired. Ask for a new one."), "key")
