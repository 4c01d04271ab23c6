"""Turning what the trails record into letters.

A league's bookmark moves in the transaction that stores its letters, so each event is queued once, whatever
crashes. No league's lock is taken.
"""

import logging
from collections.abc import Collection
from datetime import timedelta

from django.db import transaction
from django.db.models import F, Q
from django.utils import timezone

from leagues.audit.models import Record
from leagues.matches.lining_up import cut_earlier
from leagues.notifications.models import Bookmark, Letter, Subscription
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.leagues import get_stage, trail_of
from leagues.seasons.selectors.tables import qualifiers

logger = logging.getLogger(__name__)

NEWS_FOR = timedelta(days=3)
_MOST_LEAGUES = 50


def follow_trails() -> None:
    behind = League.objects.filter(Q(mail_bookmark=None) | Q(trail__length__gt=F("mail_bookmark__cursor")))
    # A few at a time, for when mail is first set up on a site with a long past; at random, so none starves.
    for league_id in behind.order_by("?").values_list("pk", flat=True)[:_MOST_LEAGUES]:
        try:
            _follow_trail(league_id)
        except Exception:  # One league's fault must not silence the others.
            logger.exception("The news of league %d could not be queued", league_id)


def _follow_trail(league_id: int) -> None:
    league = League.objects.select_related("trail").prefetch_related("stages").get(pk=league_id)
    cursor, length = Bookmark.objects.get_or_create(league=league)[0].cursor, league.trail.length
    if length <= cursor:
        return
    news = trail_of(league).filter(
        number__gt=cursor,
        number__lte=length,
        action__in=Letter.Event.values,
        at__gt=timezone.now() - NEWS_FOR,
    )
    letters = [letter for record in news.order_by("number") for letter in _letters(league, record)]
    with transaction.atomic():
        if Bookmark.objects.filter(league=league, cursor=cursor).update(cursor=length):  # Else another did.
            Letter.objects.bulk_create(letters)


def _letters(league: League, record: Record) -> list[Letter]:
    """One for each player, however many entries they have."""
    stage = get_stage(league, record.details["stage"])
    concerned = _entries_concerned(stage, record.action)
    readers = Subscription.objects.filter(player__entries__league=league, since__lte=record.at)
    ids = {reader for reader, entry in readers.values_list("pk", "player__entries") if entry in concerned}
    return [
        Letter(subscription_id=pk, stage=stage, event=record.action, happened_at=record.at, due_at=record.at)
        for pk in sorted(ids)
    ]


def _entries_concerned(stage: Stage, event: str) -> Collection[int]:
    """Those that played in a finished stage, or can play in an open one."""
    if event == Letter.Event.FINISHED:
        return set(stage.standings.values_list("place__entry", flat=True))
    entries = set(stage.league.entries.taking_room().values_list("pk", flat=True))
    if stage.plan.cuts and stage.before:
        return qualifiers(stage, entries).entries.keys()
    return entries - cut_earlier(stage)
