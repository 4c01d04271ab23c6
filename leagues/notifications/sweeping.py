"""The letters' part of the sweep. The mail server is waited for on a thread of its own."""

import threading

from leagues.accounts.resets import can_mail
from leagues.jobs import start_sender
from leagues.notifications import news, sending

_sender: threading.Thread | None = None


def sweep() -> None:
    """Safe to run from several processes at once, and never waits for the mail server."""
    global _sender
    if not can_mail():
        return
    news.follow_trails()
    if not (_sender and _sender.is_alive()) and sending.due_letters().exists():
        _sender = start_sender("letters", sending.send_due)
