"""The letters' part of the sweep. The mail server is waited for on a thread of its own."""

import logging
import threading

from django.db import connections

from leagues.accounts.resets import can_mail
from leagues.notifications import news, sending

logger = logging.getLogger(__name__)

_sender = threading.Lock()


def sweep() -> None:
    """Safe to run from several processes at once, and never waits for the mail server."""
    if not can_mail():
        return
    news.follow_trails()
    if not _sender.locked() and sending.due_letters().exists():
        # It needs no goodbye: an attempt cut short is made again when its lease ends.
        threading.Thread(target=_send, name="letters", daemon=True).start()


def _send() -> None:
    with _sender:
        try:
            sending.send_due()
        except Exception:
            logger.exception("Sending letters failed, and will be tried again")
        finally:
            connections.close_all()
