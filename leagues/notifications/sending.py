"""Handing letters to the mail server, and trying again. No transaction is open while it is waited for."""

import logging
from contextlib import suppress
from datetime import timedelta
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from leagues.notifications.kinds import KINDS
from leagues.notifications.models import Letter
from leagues.notifications.news import NEWS_FOR
from leagues.notifications.selectors import unsubscribe_key

logger = logging.getLogger(__name__)

LEASE = timedelta(minutes=10)
WAITS = [timedelta(minutes=minutes) for minutes in (1, 5, 30, 120, 360)]
"""After each failure. The last repeats until the news is too old."""
_MOST_ON_A_CONNECTION = 100


def due_letters() -> QuerySet[Letter]:
    return Letter.objects.filter(due_at__lte=timezone.now())


def send_due() -> None:
    """Oldest first. A failure ends the turn, since the next letter would most likely meet it too."""
    connection = get_connection()
    due = due_letters().select_related("subscription__player", "league").order_by("due_at", "pk")
    try:
        for _turn in range(_MOST_ON_A_CONNECTION):
            letter = due.first()
            if letter is None or not _attempt(letter, connection):
                return
    finally:
        with suppress(OSError):
            connection.close()


def _attempt(letter: Letter, connection: BaseEmailBackend) -> bool:
    """Whether to go on to the next."""
    row = Letter.objects.filter(pk=letter.pk)
    unclaimed = row.filter(attempts=letter.attempts)
    if not unclaimed.update(attempts=letter.attempts + 1, due_at=timezone.now() + LEASE):
        return True  # Another process has it.
    try:
        if message := _message_of(letter):
            connection.open()
            connection.send_messages([message])
    except (OSError, ValueError) as error:  # Only its kind is logged: its text may quote the address.
        logger.warning("Letter %d could not be mailed: %s", letter.pk, type(error).__name__)
        if not _is_final(error):
            row.update(due_at=timezone.now() + WAITS[min(letter.attempts, len(WAITS) - 1)])
            return False
    row.delete()
    return True


def _message_of(letter: Letter) -> EmailMessage | None:
    """None if the letter has stopped being news, or has nobody to go to."""
    reader, player = letter.subscription, letter.subscription.player
    if not player.is_active or not player.email or letter.happened_at < timezone.now() - NEWS_FOR:
        return None
    site = settings.PUBLIC_URL or reader.site
    leave = site + reverse("unsubscribe", args=[unsubscribe_key(player)])
    with translation.override(reader.language):
        news = KINDS[letter.event].news(letter.league, letter.details, player)
        why = _("The account '%(name)s' asked for this news. To stop it, with no need to sign in:")
    if news is None:
        return None
    lines = [news.subject, "", *news.lines, "", news.prompt, site + news.path]
    lines += ["", "-- ", why % {"name": player.username}, leave, ""]
    headers = {
        "List-Unsubscribe": f"<{leave}>",
        "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",
        "Auto-Submitted": "auto-generated",
        "Content-Language": reader.language,
    }
    return EmailMessage(news.subject, "\n".join(lines), to=[player.email], headers=headers)


def _is_final(error: Exception) -> bool:
    """The address is refused for good. Any other fault is the server's or the operator's, and may pass."""
    return isinstance(error, SMTPRecipientsRefused) and all(
        code >= 500 for code, _text in error.recipients.values()
    )
