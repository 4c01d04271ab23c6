"""Celery's entrance to the mail. A lost message costs its player only a second request."""

from celery import shared_task
from django.utils import translation

from leagues.accounts import mail, resets


@shared_task(name=resets.MAIL_RESET_LINKS)
def mail_reset_links(email: str, site: str, language: str) -> None:
    with translation.override(language):
        mail.mail_reset_links(email, site)
