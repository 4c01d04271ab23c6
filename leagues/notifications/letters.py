"""Letters: queued from what the trails record, and worded as the outbox sends them.

A league's bookmark moves in the transaction that stores its letters, so each event is queued once, whatever
crashes. No league's lock is taken.
"""

from datetime import timedelta

from django.conf import settings
from django.core.mail import EmailMessage
from django.db.models import F, Q
from django.db.models.functions import Greatest
from django.urls import reverse
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from engine.games import get_game
from leagues.audit.models import Record
from leagues.errors import NotFound
from leagues.jobs.mail import Mail, can_mail
from leagues.jobs.sweeping import each_apart
from leagues.notifications.kinds import KINDS, News, farewell
from leagues.notifications.models import Bookmark, Letter, Subscription
from leagues.notifications.selectors import unsubscribe_key
from leagues.players.models import Player
from leagues.seasons.models import Farewell, League, recent_stages
from leagues.seasons.selectors.leagues import stage_of, trail_of

NEWS_FOR = timedelta(days=3)
_MOST_LEAGUES = 50
_OF_AN_UNLOCKED_STAGE = ("stage.opened", "stage.rechecked", "stage.held")


def follow_trails() -> None:
    behind = League.objects.filter(Q(mail_bookmark=None) | Q(trail__length__gt=F("mail_bookmark__cursor")))
    # A few at a time, for when mail is first set up on a site with a long past; at random, so none starves.
    some = behind.order_by("?").values_list("pk", flat=True)[:_MOST_LEAGUES]
    each_apart(some if can_mail() else [], _follow_trail, "A league's news could not be queued", "league_id")
    if can_mail():
        _follow_farewells()


def _follow_farewells() -> None:
    untold = Farewell.objects.filter(
        pk__gt=F("player__subscription__last_farewell"),
        at__gte=Greatest("player__subscription__since", timezone.now() - NEWS_FOR),
    )
    each_apart(
        untold.order_by("pk").values_list("pk", flat=True),
        _bid_farewell,
        "A farewell could not be queued",
        "farewell",
    )


def _bid_farewell(farewell_id: int) -> None:
    """One letter for each player, however many entries they had."""
    told = Farewell.objects.get(pk=farewell_id)
    last = (
        Farewell.objects.filter(player=told.player_id, league=told.league, at=told.at).order_by("pk").last()
    )
    reader = Subscription.objects.filter(player=told.player_id)
    if told == last and reader.filter(last_farewell__lt=told.pk).update(last_farewell=told.pk):
        news = {"event": "league.deleted", "details": {"name": told.league}, "happened_at": told.at}
        Letter.objects.create(subscription=reader.get(), **news)


def _follow_trail(league_id: int) -> None:
    league = League.objects.select_related("trail").prefetch_related(recent_stages()).get(pk=league_id)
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
    if record.action in _OF_AN_UNLOCKED_STAGE and not stage_of(league, record):
        return []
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


def _news_in(letter: Letter, reader: Player) -> News | None:
    if letter.league is None:
        return farewell(letter.details["name"])
    if letter.league.taken_down_at:
        return None
    details = letter.league.masks.details(get_game(letter.league.game), letter.event, letter.details)
    try:
        return KINDS[letter.event].news(letter.league, details, reader)
    except NotFound:  # Its stage has been removed.
        return None


def _message_of(letter: Letter) -> EmailMessage | None:
    """None if the letter has stopped being news, or has nobody to go to."""
    reader, player = letter.subscription, letter.subscription.player
    if not player.is_active or not player.confirmed_email or letter.happened_at < timezone.now() - NEWS_FOR:
        return None
    site = settings.PUBLIC_URL or reader.site
    leave = site + reverse("unsubscribe", args=[unsubscribe_key(player)])
    with translation.override(reader.language):
        news = _news_in(letter, player)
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
