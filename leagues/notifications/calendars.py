"""Deadlines as iCalendar feeds.

A recurring deadline is worked out and not stored, so each is compared with what was last told as it is read.
"""

from collections.abc import Iterable, Iterator
from datetime import datetime

import icalendar
from django.db.models import F
from django.utils import timezone
from django.utils.translation import gettext as _

from leagues.errors import Forbidden
from leagues.names import one_line
from leagues.notifications.models import Date, Feed
from leagues.players.actors import Actor
from leagues.players.secrets import digest_of
from leagues.seasons.models import League, Matchday, Stage, recent_stages
from leagues.seasons.selectors.leagues import visible_leagues
from leagues.seasons.selectors.matchdays import coming_deadlines

CONTENT_TYPE = "text/calendar; charset=utf-8"
MOST_LEAGUES = 50


def league_calendar(league: League, site: str) -> bytes:
    return _calendar(league.name, [league], site)


def own_calendar(key: str, site: str) -> bytes:
    feed = Feed.objects.filter(digest=digest_of(key), player__is_active=True).select_related("player").first()
    if feed is None:
        raise Forbidden("wrong_link", _("This calendar's address is wrong, or has been replaced."), "key")
    entered = feed.player.entries.taking_room().values("league")
    leagues = visible_leagues(Actor(feed.player)).filter(pk__in=entered, taken_down_at=None)
    latest = leagues.prefetch_related(recent_stages()).order_by("archived", "-pk")[:MOST_LEAGUES]
    return _calendar(_("Flip-Flop League"), latest, site)


def _calendar(name: str, leagues: Iterable[League], site: str) -> bytes:
    calendar = icalendar.Calendar()
    about = {"prodid": "-//Flip-Flop League//EN", "version": "2.0", "x-wr-calname": one_line(name)}
    for key, value in about.items():
        calendar.add(key, value)
    for league in leagues:
        stages = {stage.pk: stage for stage in league.recent_stages}
        for date in _dates_now(league):
            calendar.add_component(_event(league, stages.get(date.stage), date, site))
    return bytes(calendar.to_ical())


def _event(league: League, stage: Stage | None, date: Date, site: str) -> icalendar.Event:
    words = {"league": league.name, "stage": stage.title_of(date.matchday) if stage else _("a removed stage")}
    properties = {
        "uid": str(date.uid),
        "sequence": date.sequence,
        "dtstamp": date.changed_at,
        "dtstart": date.at,
        "summary": one_line(_("%(league)s: deadline of %(stage)s") % words),
        "status": "CANCELLED" if date.is_cancelled else "CONFIRMED",
        "transp": "TRANSPARENT",
        "url": site.rstrip("/") + league.get_absolute_url(),
    }
    event = icalendar.Event()
    for key, value in properties.items():
        event.add(key, value)
    return event


def _deadlines(league: League) -> Iterator[tuple[tuple[int, int], datetime]]:
    """By stage's id and matchday. One that locked early has moved to its lock."""
    for day in Matchday.objects.filter(stage__in=league.recent_stages):
        if day.deadline:
            yield (day.stage_id, day.number), min(day.deadline, day.locked_at)
    for stage in league.recent_stages:
        yield from (((stage.pk, number), at) for number, at in coming_deadlines(stage).items())


def _dates_now(league: League) -> list[Date]:
    """It writes only if one has changed. Of two readers at once, one raises the sequence."""
    now, due = timezone.now(), {key: at.replace(microsecond=0) for key, at in _deadlines(league)}
    told = league.dates.exclude(stage__in=league.stages.filter(is_past=True).values("pk"))
    names = {stage.pk: digest_of(f"{league.name}\n{stage.name}") for stage in league.recent_stages}
    for date in told.all():
        at = due.pop((date.stage, date.matchday), None)
        state = {"at": at or date.at, "is_cancelled": at is None, "named": names.get(date.stage, "")}
        if any(getattr(date, key) != value for key, value in state.items()):
            unchanged = told.filter(pk=date.pk, sequence=date.sequence)
            unchanged.update(sequence=F("sequence") + 1, changed_at=now, **state)
    new = [
        Date(league=league, stage=stage, matchday=day, at=at, named=names[stage], changed_at=now)
        for (stage, day), at in due.items()
    ]
    Date.objects.bulk_create(new, ignore_conflicts=True)
    return list(told.order_by("at", "pk"))
