"""Events: made from what the trails record and from deadlines that are near, and worded as they are read.

A league's bookmark moves in the transaction that stores its events, so each is made once, whatever crashes.
No league's lock is taken.
"""

from collections.abc import Iterator
from datetime import timedelta

from django.db.models import Exists, F, OuterRef, Q
from django.utils import timezone

from engine.games import get_game
from leagues.audit.models import Record
from leagues.errors import NotFound
from leagues.jobs.mail import can_mail
from leagues.jobs.sweeping import each_apart, prune
from leagues.notifications.audiences import AUDIENCES, undecided
from leagues.notifications.kinds import WORDS, News, farewell, gone
from leagues.notifications.models import Bookmark, Event, Letter, Reminder, Subscription
from leagues.seasons.models import Farewell, League, Stage, recent_stages
from leagues.seasons.selectors.leagues import league_afresh, stage_of, trail_of
from leagues.seasons.services.leagues import mark_told

NEWS_FOR = timedelta(days=3)
"""Nothing older becomes an event, or is mailed."""
KEPT_FOR = timedelta(days=90)
REMINDS_BEFORE = timedelta(days=1)
_MOST_LEAGUES = 50
_OF_AN_UNLOCKED_STAGE = ("stage.opened", "stage.rechecked", "stage.held")


def follow_trails() -> None:
    behind = League.objects.filter(Q(mail_bookmark=None) | Q(trail__length__gt=F("mail_bookmark__cursor")))
    # A few at a time, for a site with a long past; at random, so that none starves.
    some = behind.order_by("?").values_list("pk", flat=True)[:_MOST_LEAGUES]
    each_apart(some, _follow_trail, "A league's news could not be made", "league_id")
    untold = Farewell.objects.filter(is_told=False).order_by("pk").values_list("pk", flat=True)
    each_apart(untold, _bid_farewell, "A farewell could not be told", "farewell")


def _store(events: list[Event]) -> None:
    """With a letter for each whose player wants mail."""
    Event.objects.bulk_create(events)
    if events and can_mail():
        players = {event.player_id for event in events}
        readers = Subscription.objects.only("player", "since").in_bulk(players, field_name="player_id")
        Letter.objects.bulk_create(
            Letter(subscription=reader, event=event, due_at=event.at)
            for event in events
            if (reader := readers.get(event.player_id)) and reader.since <= event.at
        )


def _bid_farewell(farewell_id: int) -> None:
    """Once for each player, however many entries they had."""
    for told in Farewell.objects.filter(pk=farewell_id):
        if mark_told(told) and told.at > timezone.now() - NEWS_FOR:
            about = {"kind": "league.deleted", "details": {"name": told.league}}
            _store([Event(player_id=told.player_id, at=told.at, **about)])


def _follow_trail(league_id: int) -> None:
    league = League.objects.select_related("trail").prefetch_related(recent_stages()).get(pk=league_id)
    cursor, length = Bookmark.objects.get_or_create(league=league)[0].cursor, league.trail.length
    if length <= cursor:
        return
    news = trail_of(league).filter(
        number__gt=cursor, number__lte=length, action__in=AUDIENCES, at__gt=timezone.now() - NEWS_FOR
    )
    events = [event for record in news.order_by("number") for event in _events(league, record)]
    if Bookmark.objects.filter(league=league, cursor=cursor).update(cursor=length):  # Else another did.
        _store(events)


def _events(league: League, record: Record) -> Iterator[Event]:
    """One of a kind for each player, however many entries they have."""
    details = {key: value for key, value in record.details.items() if isinstance(value, int | str)}
    if record.action in _OF_AN_UNLOCKED_STAGE:  # Its number changes if one before it is removed.
        if (stage := stage_of(league, record)) is None:
            return
        details |= {"stage": stage.number, "stage_id": stage.pk}
    for kind, audience in AUDIENCES[record.action].items():
        readers = audience(league, record.details | details)
        for player in sorted(readers):
            own = readers[player] if isinstance(readers, dict) else {}
            yield Event(player_id=player, league=league, kind=kind, details=details | own, at=record.at)


def remind() -> None:
    """A day before a deadline, or halfway to it if it is nearer than two days to the opening."""
    now = timezone.now()
    same = Q(times_voided=OuterRef("times_voided")) | Q(deadline=OuterRef("deadline"))
    done = Reminder.objects.filter(same, stage=OuterRef("pk"), matchday=OuterRef("matchday"))
    near = Stage.objects.filter(~Exists(done), state=Stage.State.OPEN, league__taken_down_at=None)
    near = near.filter(deadline__gt=now, deadline__lte=now + REMINDS_BEFORE)
    times = near.values_list("pk", "opened_at", "deadline")
    due = [pk for pk, opened, deadline in times if opened and deadline and now - opened >= deadline - now]
    each_apart(due, _remind, "A stage's players could not be reminded", "stage")


def _remind(stage_id: int) -> None:
    league = league_afresh(Stage.objects.get(pk=stage_id).league_id)
    stage = next(each for each in league.recent_stages if each.pk == stage_id)
    if stage.state != Stage.State.OPEN:
        return
    details = stage.which() | {"stage_id": stage.pk}
    about = {"league": league, "kind": "deadline.near", "details": details, "at": timezone.now()}
    events = [Event(player_id=player, **about) for player in sorted(undecided(stage))]
    lock = {"matchday": stage.matchday, "times_voided": stage.times_voided}
    if stage.reminders.get_or_create(**lock, defaults={"deadline": stage.deadline})[1]:
        _store(events)


def forget_old_events() -> None:
    prune(Event.objects.filter(at__lt=timezone.now() - KEPT_FOR))


def news_of(event: Event) -> News:
    """In the language that is active."""
    if (league := event.league) is None:
        return farewell(event.details["name"])
    if stage_id := event.details.get("stage_id"):
        event.details["stage"] = league.stages.filter(pk=stage_id).values_list("number", flat=True).first()
        if event.details["stage"] is None:
            return gone(league)
    details = league.masks.details(get_game(league.game), event.kind, event.details)
    try:
        return WORDS[event.kind](league, details, event.player)
    except NotFound:
        return gone(league)
