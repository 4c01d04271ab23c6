"""Mailing reset links."""

import logging
import threading
import time
from smtplib import SMTPRecipientsRefused, SMTPResponseException

from django.conf import settings
from django.core.mail import EmailMessage
from django.utils.translation import gettext as _

from leagues.accounts.resets import mailed_link
from leagues.players.models import Player

logger = logging.getLogger(__name__)

MOST_ACCOUNTS = 10
RETRY_SECONDS = (10, 60, 300)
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
        for pause in (0, *RETRY_SECONDS):
            time.sleep(pause)
            if not (messages := [message for message in messages if not _is_settled(message)]):
                return
        logger.error("A reset link was given up on, since the mail server kept failing")
    finally:
        _room.release()


def _is_settled(message: EmailMessage) -> bool:
    """Whether it is sent, or refused for good."""
    try:
        message.send()
    except (OSError, ValueError) as error:  # Only its kind is logged: its text may quote the address.
        is_final = _is_final(error)
        level = logging.ERROR if is_final else logging.WARNING
        logger.log(level, "A reset link could not be mailed: %s", type(error).__name__)
        return is_final
    return True


def _is_final(error: Exception) -> bool:
    """In SMTP, a code from 500 means that asking again will not help."""
    match error:
        case SMTPRecipientsRefused():
            return all(code >= 500 for code, _text in error.recipients.values())
        case SMTPResponseException():
            return error.smtp_code >= 500
    return isinstance(error, ValueError)
