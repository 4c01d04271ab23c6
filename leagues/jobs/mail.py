"""The outbox's way to the mail server."""

import logging
from contextlib import suppress
from datetime import timedelta
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.core.mail.backends.base import BaseEmailBackend
from django.db.models import QuerySet

from leagues.jobs.outbox import Channel, Fate, Lane, M, Setback

logger = logging.getLogger(__name__)


def can_mail() -> bool:
    """Links need a host that a request cannot choose freely."""
    return settings.HAS_MAIL and bool(settings.PUBLIC_URL or "*" not in settings.ALLOWED_HOSTS)


class Mail(Channel[M]):
    """A row is worded as it is sent, and then deleted. A turn's messages share one connection."""

    least_lease = timedelta(minutes=10)
    most_in_a_turn = 100
    _connection: BaseEmailBackend | None = None

    def word(self, message: M) -> list[EmailMessage]:
        """It may come to none."""
        raise NotImplementedError

    def lanes(self) -> list[Lane]:
        return list(super().lanes()) if can_mail() else []

    def send(self, message: M) -> Setback | None:
        try:
            if mails := self.word(message):
                connection = self._connection = self._connection or get_connection()
                connection.open()
                connection.send_messages(mails)
        except (OSError, ValueError) as error:  # Only its kind is logged: its text may quote the address.
            logger.warning("%s %d could not be mailed: %s", self._name, message.pk, type(error).__name__)
            return Setback(is_final=_is_final(error))
        return None

    def settle(self, row: QuerySet[M], fate: Fate) -> None:
        if row.delete()[0] and fate == Fate.FAILED:
            logger.warning("%s given up on", self._name)

    def end_turn(self) -> None:
        connection, self._connection = self._connection, None
        if connection:
            with suppress(OSError):
                connection.close()

    @property
    def _name(self) -> str:
        return str(self.model._meta.verbose_name).capitalize()


def _is_final(error: Exception) -> bool:
    """The address is refused for good. Any other fault is the server's or the operator's, and may pass."""
    return isinstance(error, SMTPRecipientsRefused) and all(
        code >= 500 for code, _text in error.recipients.values()
    )
