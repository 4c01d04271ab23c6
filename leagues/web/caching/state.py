"""All that a public reply about a league depends on, read in one query. No write has to tell the cache."""

from dataclasses import dataclass
from datetime import UTC, datetime
from math import ceil
from typing import Any

from django.db import connection
from django.utils import timezone

from leagues.matches.models.matches import IDS_PER_STAGE
from leagues.matches.selectors.progress import progress_of
from leagues.seasons.models import Stage

COUNTED_SECONDS = 30
"""A cached reply may count the seconds to a deadline that is no further off than this."""

# Written out, since building it with the ORM would cost more than all the rest of a repeated read.
# The trail's head stands for nearly every change. It is a hash, so a database that is restored or rolled back
# never gives it to another history. The other columns are what changes with no record. A match's result
# never does, but its log says whether that row is `verified`.
_STATE = """
    SELECT league.id, stage.id, stage.state, stage.deadline, stage.opens_at, stage.challenged_at,
        stage.hold, stage.error, stage.planned, stage.statistics IS NULL,
        trail.head, league.revision, league.featured, league.awaits_listing, league.series, league.follows_id,
        (SELECT statistics IS NULL FROM seasons_stage WHERE league_id = league.id AND number = %(number)s),
        (SELECT count(*) {seasons}),
        (SELECT count(*) {seasons} AND visibility = 'public' AND taken_down_at IS NULL),
        (SELECT score_a || ' ' || score_b || ' ' || length FROM matches_match WHERE id = %(match)s)
    FROM seasons_league league
    JOIN audit_trail trail ON trail.id = league.trail_id
    JOIN seasons_stage stage ON stage.league_id = league.id AND NOT stage.is_past AND NOT stage.is_removed
    WHERE {which} AND league.visibility = 'public' AND league.taken_down_at IS NULL
    ORDER BY stage.number
"""
_SEASONS = "FROM seasons_league WHERE (id = {0} OR series = {0})".format("coalesce(league.series, league.id)")
_BY_SLUG = _STATE.format(seasons=_SEASONS, which="league.slug = %(slug)s")
_BY_MATCH = _STATE.format(
    seasons=_SEASONS, which="league.id = (SELECT league_id FROM seasons_stage WHERE id = %(stage)s)"
)


@dataclass(frozen=True)
class LeagueState:
    league_id: int
    summary: str


def public_state(route: dict[str, Any], *, with_clock: bool) -> LeagueState | None:
    """The state of the league that a route's arguments name, or None if a stranger cannot see it."""
    number, match = route.get("number", 0), route.get("match_id", 0)
    with connection.cursor() as cursor:
        values = {
            "slug": route.get("slug"),
            "number": number,
            "match": match,
            "stage": match // IDS_PER_STAGE,
        }
        cursor.execute(_BY_SLUG if "slug" in route else _BY_MATCH, values)
        rows = cursor.fetchall()
    if not rows:
        return None
    playing = [row[1] for row in rows if row[2] == Stage.State.PLAYING]
    # These count only the batches, which are stored with no record.
    progress = [progress_of(stage) for stage in Stage.objects.filter(pk__in=playing)] if playing else []
    clock = [_clock(*row[2:6]) for row in rows] if with_clock else []
    return LeagueState(rows[0][0], repr((rows, progress, clock)))


def _clock(
    state: str, deadline: datetime | None, opens_at: datetime | None, challenged_at: datetime | None
) -> object:
    """As much of the time as shows for a stage: seconds, while a deadline is near or reckoned from now."""
    if state in (Stage.State.FINISHED, Stage.State.CANCELLED):
        return None
    now = timezone.now()

    def left(moment: datetime) -> int:
        return ceil((moment.replace(tzinfo=moment.tzinfo or UTC) - now).total_seconds())

    return (
        state == Stage.State.PLAYING and int(now.timestamp()),
        deadline and min(left(deadline), COUNTED_SECONDS),
        [moment and left(moment) > 0 for moment in (opens_at, challenged_at)],
    )
