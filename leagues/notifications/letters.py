"""Mailing events to those who asked for it."""

from datetime import timedelta

from django.conf import settings
from django.core.mail import EmailMessage
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from leagues.jobs.mail import Mail
from leagues.notifications.events import NEWS_FOR, news_of
from leagues.notifications.models import Letter
from leagues.notifications.selectors import unsubscribe_key


class Letters(Mail[Letter]):
    model = Letter
    # The last wait repeats until the news is too old.
    waits = [timedelta(minutes=minutes) for minutes in (1, 5, 30, 120, *[360] * 12)]

    def word(self, message: Letter) -> list[EmailMessage]:
        return [mail] if (mail := _message_of(message)) else []


LETTERS = Letters()


def _message_of(letter: Letter) -> EmailMessage | None:
    """None if the letter has stopped being news, or has nobody to go to."""
    reader, event, player = letter.subscription, letter.event, letter.event.player
    if not player.is_active or not player.confirmed_email or event.at < timezone.now() - NEWS_FOR:
        return None
    if event.league and event.league.taken_down_at:
        return None
    site = settings.PUBLIC_URL or reader.site
    leave = site + reverse("unsubscribe", args=[unsubscribe_key(player)])
    with translation.override(reader.language):
        news = news_of(event)
        why = _("The account '%(name)s' asked for this news. To stop it, with no need to sign in:")
    if not news.is_mailed:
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
