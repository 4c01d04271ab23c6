"""Whether every sheet that was sent in time has been answered, by the web processes' own reports.

`flipflop/arrivals.py` makes the reports. Sheets travel only in requests that change a league, and all of
those are waited for, so a withdrawal or a moved deadline that came in time counts too.
"""

from collections.abc import Iterable
from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import F, Min, Q, QuerySet
from django.utils import timezone

from leagues.jobs.sweeping import take_due
from leagues.matches.models import Listener, Outage
from leagues.seasons.models import Stage

SILENCE = timedelta(seconds=10)
"""A process reports every second, so one that is silent for this long may be dead."""
LAST_CHANCE = timedelta(seconds=5)
"""It is then given this long, since whatever held up the database may have held up its reports."""
TIME_TO_RESEND = timedelta(seconds=30)
"""A player whose request is lost with less than this to go cannot be expected to send it again."""
_KEPT_FOR = timedelta(days=1)


def report(listener: Listener, outages: Iterable[Outage] = ()) -> None:
    """Store what a process says of itself. That takes back any finding that it had died."""
    with transaction.atomic():
        listener.seen_at = timezone.now()
        if listener.pk is None and listener.address:  # Whoever had the address is gone.
            Listener.objects.filter(address=listener.address, ended_at=None).update(ended_at=listener.seen_at)
        listener.save()
        for outage in outages:
            outage.pk, outage.listener = None, listener
            outage.save()


def sheets_may_be_waiting(slug: str, moment: datetime, *, count_the_silent: bool = True) -> bool:
    """Whether a running process may yet answer a change to the league that arrived before `moment`."""
    running = Listener.objects.filter(ended_at=None)
    if not count_the_silent:
        running = running.filter(seen_at__gt=timezone.now() - SILENCE)
    return not all(listener.has_passed(slug, moment) for listener in running)


def was_missed(slug: str, deadline: datetime) -> bool:
    """Whether players were shut out as the deadline passed. Ask once no sheet may be waiting."""
    if not Listener.objects.exists():  # Only commands have used this database, so nobody was shut out.
        return False
    outages = Outage.objects.filter(began_at__lt=deadline)
    if outages.filter(league=slug, ended_at__gt=deadline - TIME_TO_RESEND).exists():
        return True
    late = Q(seen_at__gt=deadline - TIME_TO_RESEND) | Q(ended_at__gt=deadline)
    if any(_lost_sheets(each, slug, deadline) for each in Listener.objects.filter(late)):
        return True
    deaf = outages.filter(league="", ended_at__gt=deadline).values("listener")
    return not Listener.objects.filter(since__lte=deadline, heard_until__gte=deadline).exclude(pk__in=deaf)


def _lost_sheets(listener: Listener, slug: str, deadline: datetime) -> bool:
    """Whether it ended with a change unanswered, or may have taken one after its last report."""
    if listener.ended_at is None:
        return False
    return listener.keeps_waiting(slug, deadline) or listener.heard_until < deadline < listener.ended_at


def sweep_listeners() -> None:
    """Give up on the silent, and forget those that no deadline can ask about."""
    now, running = timezone.now(), Listener.objects.filter(ended_at=None)
    _update(running.filter(missed_at__lt=now - LAST_CHANCE), ended_at=F("seen_at") + SILENCE)
    _update(running.filter(missed_at=None, seen_at__lt=now - SILENCE), missed_at=now)
    unjudged = Stage.objects.filter(state=Stage.State.OPEN, hold="", league__taken_down_at=None).aggregate(
        first=Min("deadline")
    )
    horizon = min(now, unjudged["first"] or now) - _KEPT_FOR
    newest = Listener.objects.order_by("-pk").values("pk")[:1]  # It shows that the site has been served.
    for old in (Outage.objects.all(), Listener.objects.exclude(pk__in=newest)):
        if (old := old.filter(ended_at__lt=horizon)).exists():
            old.delete()


def _update(listeners: QuerySet[Listener], **changes: object) -> None:
    """Never waits for a row, which a process that froze in the middle of a report would still hold."""
    if listeners.exists():
        take_due(listeners, **changes)
