"""A stage's matchdays: how many it has, and when each is due."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from django.utils import timezone

from leagues.seasons.models import Stage
from leagues.seasons.selectors.tables import coming_fields
from leagues.seasons.times import Recurrence, read_duration, read_recurrence

LEAST_OPEN = timedelta(hours=12)
"""A postponement never leaves less between two recurring deadlines."""
_LEAST_SHOWN = 5
"""So many dates show a recurrence's pattern while the field, and so the stage's length, is not known."""


def matchdays_of(stage: Stage) -> int:
    """Until its first lock, as many as today's entries would give it."""
    if stage.is_locked or not stage.has_matchdays:
        return stage.last_matchday
    fields = coming_fields(stage.league, stage.league.entries.taking_room().count())
    return stage.plan.matchdays(dict(fields).get(stage, 0))


def recurrence_in(stage: Stage, matchday: int) -> Recurrence | None:
    """Postponing a matchday with all that follow gives a new one from then on."""
    since = {int(number): moved["recurrence"] for number, moved in stage.postponed.items()}
    latest = max((number for number in since if number <= matchday and since[number]), default=None)
    return read_recurrence(stage.recurrence if latest is None else since[latest])


def deadline_from(stage: Stage, matchday: int, opening: datetime) -> datetime | None:
    """Return when the matchday is due if it opens then; None if only a date could say."""
    zone, moved = stage.league.time_zone, stage.postponed.get(str(matchday))
    until = datetime.fromisoformat(moved["deadline"]) if moved else opening
    if recurrence := recurrence_in(stage, matchday):
        # A date that was skipped since, or a void, can bring the matchday before up to a postponed one.
        is_skipped = until.astimezone(ZoneInfo(zone)).date().isoformat() in stage.skip_dates
        if until > opening + LEAST_OPEN and not is_skipped:
            return until
        return recurrence.after(max(opening, until), zone, stage.skip_dates)
    if until > opening:
        return until
    duration = read_duration(stage.duration or "")
    return duration.after(opening, zone) if duration else None


def coming_deadlines(stage: Stage, most: int = 100) -> dict[int, datetime]:
    """By matchday, the deadlines that are known if each locks on time."""
    if not stage.has_a_lock_to_come or stage.state == Stage.State.CANCELLED:
        return {}
    now, first, found = timezone.now(), stage.last_locked + 1, {}
    if stage.state == Stage.State.PLAYING:
        due = deadline_from(stage, first, now)
    elif stage.state == Stage.State.WAITING and stage.opens_at and stage.opens_at > now:
        due = deadline_from(stage, first, stage.opens_at) or stage.deadline
    else:
        due = stage.deadline
    last = matchdays_of(stage)
    if stage.has_matchdays and not stage.is_locked:
        last = max(last, _LEAST_SHOWN)
    for matchday in range(first, last + 1)[:most]:
        if due is None:
            break
        found[matchday], due = due, deadline_from(stage, matchday + 1, max(due, now))
    return found
