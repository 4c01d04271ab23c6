"""The wording of a letter, as the outbox sends it."""

from datetime import timedelta

from django.conf import settings
from django.core.mail import EmailMessage
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from leagues.jobs.mail import Mail
from leagues.notifications.kinds import KINDS
from leagues.notifications.models import Letter
from leagues.notifications.news import NEWS_FOR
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
