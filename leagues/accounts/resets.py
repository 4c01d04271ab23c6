"""Resetting a forgotten password, by a link that is mailed or that the operator makes."""

import uuid
from dataclasses import dataclass
from datetime import timedelta

from django.conf import settings
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.core.mail import EmailMessage
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import override

from engine.text.i18n import language
from leagues.accounts.administering import note_in_trails
from leagues.accounts.models import ResetMail
from leagues.database import writing
from leagues.errors import Conflict, Forbidden
from leagues.jobs.mail import Mail, can_mail
from leagues.players.actors import Actor
from leagues.players.credentials import hash_new_password, store_password
from leagues.players.models import Player

MOST_ACCOUNTS = 10


class _OperatorsKeys(PasswordResetTokenGenerator):
    """Signed apart from mailed keys, so that one cannot be passed off as the other to escape the trail."""

    key_salt = "leagues.accounts.resets.operator"


_MAILED, _OPERATORS = PasswordResetTokenGenerator(), _OperatorsKeys()


@dataclass(frozen=True)
class Reset:
    player: Player
    by_operator: bool


def ask_for_reset(*, email: str, site: str) -> None:
    """`site` is the address that the request came to. No account is looked up here, so none is revealed."""
    if not can_mail():
        message = _(
            "This server is not set up to send e-mail. Ask its operator for a one-time link, "
            "which they make with 'flipflop manage resetlink USERNAME'."
        )
        raise Conflict("no_mail_server", message)
    with writing():
        ResetMail.objects.create(email=email, site=settings.PUBLIC_URL or site, language=language())


class ResetLinks(Mail[ResetMail]):
    """One message for each account at the address."""

    model = ResetMail
    waits = [timedelta(seconds=seconds) for seconds in (10, 60, 300)]
    least_lease = timedelta(minutes=2)

    def word(self, message: ResetMail) -> list[EmailMessage]:
        players = Player.objects.filter(email__iexact=message.email, is_active=True).exclude(email="")
        with override(message.language):
            return [_reset_mail(player, message.site) for player in players.order_by("pk")[:MOST_ACCOUNTS]]


RESET_LINKS = ResetLinks()


def _reset_mail(player: Player, site: str) -> EmailMessage:
    body = _(
        "Someone asked to reset the password of '%(name)s'. To choose a new one, open:\n\n%(link)s\n\n"
        "The link works once, within %(hours)d hours. If you did not ask, ignore this: nothing has changed.\n"
    )
    hours = settings.PASSWORD_RESET_TIMEOUT // 3600
    body %= {"name": player.username, "link": _link(player, site, _MAILED), "hours": hours}
    return EmailMessage(_("Reset your Flip-Flop League password"), body, to=[player.email])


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
