"""Letters: queued from what the trails record, and worded as the outbox sends them.

A league's bookmark moves in the transaction that stores its letters, so each event is queued once, whatever
crashes. No league's lock is taken.
"""

from datetime import timedelta

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from leagues.audit.models import Record
from leagues.jobs.mail import Mail, can_mail
from leagues.jobs.sweeping import each_apart
from leagues.notifications.kinds import KINDS
from leagues.notifications.models import Bookmark, Letter, Subscription
from leagues.notifications.selectors import unsubscribe_key
from leagues.seasons.models import League
from leagues.seasons.selectors.leagues import trail_of

NEWS_FOR = timedelta(days=3)
_MOST_LEAGUES = 50


def follow_trails() -> None:
    behind = League.objects.filter(Q(mail_bookmark=None) | Q(trail__length__gt=F("mail_bookmark__cursor")))
    # A few at a time, for when mail is first set up on a site with a long past; at random, so none starves.
    some = behind.order_by("?").values_list("pk", flat=True)[:_MOST_LEAGUES]
    each_apart(some if can_mail() else [], _follow_trail, "A league's news could not be queued", "league_id")


def _follow_trail(league_id: int) -> None:
    league = League.objects.select_related("trail").prefetch_related("stages").get(pk=league_id)
    cursor, length = Bookmark.objects.get_or_create(league=league)[0].cursor, league.trail.length
    if length <= cursor:
        return
    news = trail_of(league).filter(
        number__gt=cursor,
        number__lte=length,
        action__in=KINDS,
        at__gt=timezone.now() - NEWS_FOR,
    )
    letters = [letter for record in news.order_by("number") for letter in _letters(league, record)]
    if Bookmark.objects.filter(league=league, cursor=cursor).update(cursor=length):  # Else another did.
        Letter.objects.bulk_create(letters)


def _letters(league: League, record: Record) -> list[Letter]:
    """One for each player, however many entries they have."""
    concerned = KINDS[record.action].readers(league, record.details)
    subscribed = Subscription.objects.filter(since__lte=record.at).order_by("pk")
    details = {key: value for key, value in record.details.items() if isinstance(value, int | str)}
    news = {"league": league, "event": record.action, "details": details, "happened_at": record.at}
    return [
        Letter(subscription_id=pk, due_at=record.at, **news)
        for pk, player in subscribed.values_list("pk", "player")
        if player in concerned
    ]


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
