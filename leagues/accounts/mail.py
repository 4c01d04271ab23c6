"""Mailing reset links."""

import logging
import threading

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.utils.translation import gettext as _

from leagues.accounts.resets import mailed_link
from leagues.players.models import Player

logger = logging.getLogger(__name__)

MOST_ACCOUNTS = 10
_room = threading.BoundedSemaphore(20)


def mail_reset_links(email: str, site: str) -> None:
    """One message for each account at that address."""
    players = Player.objects.filter(email__iexact=email, is_active=True).exclude(email="").order_by("pk")
    messages = [_message(player, site) for player in players[:MOST_ACCOUNTS]]
    if not messages:
        return
    if not _room.acquire(blocking=False):
        logger.warning("The mail server is not keeping up, so a reset link was not sent")
        return
    # This worker may be the only one that plays matches, so it does not wait for the mail server.
    threading.Thread(target=_send, args=[messages], name="mail", daemon=True).start()


def _message(player: Player, site: str) -> EmailMessage:
    body = _(
        "Someone asked to reset the password of '%(name)s'. To choose a new one, open:\n\n%(link)s\n\n"
        "The link works once, within %(hours)d hours. If you did not ask, ignore this: nothing has changed.\n"
    )
    hours = settings.PASSWORD_RESET_TIMEOUT // 3600
    body %= {"name": player.username, "link": mailed_link(player, site), "hours": hours}
    return EmailMessage(_("Reset your Flip-Flop League password"), body, to=[player.email])


def _send(messages: list[EmailMessage]) -> None:
    try:
        get_connection().send_messages(messages)
    except (OSError, ValueError) as error:  # Only its kind is logged: its text may quote the address.
        logger.error("A reset link could not be mailed: %s", type(error).__name__)
    finally:
        _room.release()
