"""How large a league may grow. Entries and settings are checked against this, so a lock never has to be."""

from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _

from engine.stages.plan import LARGEST_FIELD, LARGEST_SWISS
from leagues.errors import Conflict
from leagues.players.models import Player
from leagues.seasons.models import League
from leagues.seasons.selectors.tables import coming_fields

MOST_ENTRIES = LARGEST_FIELD
MOST_STAGES = 50


def require_within_limits(league: League, newcomers: int = 0) -> None:
    """Call it holding the league's lock."""
    entries = league.entries.taking_room().count() + newcomers
    if entries > MOST_ENTRIES:
        raise Conflict(
            "league_full", _("A league holds at most %(limit)d entries.") % {"limit": MOST_ENTRIES}
        )
    for stage, size in coming_fields(league, entries):
        group = stage.game.largest_group
        if size > (limit := stage.plan.holds(group)):
            message = _(
                "'%(stage)s' holds at most %(limit)d entrants: a round-robin group holds %(group)d, and a "
                "Swiss %(swiss)d. An organiser can give it more groups, or have it take only the best."
            )
            limits = {"limit": limit, "group": group, "swiss": LARGEST_SWISS}
            raise Conflict("stage_full", message % {"stage": stage.title, **limits})
    require_quota(league, entries)


def require_quota(league: League, entries: int | None = None) -> None:
    if league.created_by_id is None:
        return
    if entries is None:
        entries = league.entries.taking_room().count()
    _lock_quota(league.created_by_id)
    founder = Player.objects.only("match_quota").get(pk=league.created_by_id)
    quota = settings.MATCH_QUOTA if founder.match_quota is None else founder.match_quota
    matches = _matches(league, entries)
    for other in founder.founded.exclude(pk=league.pk).prefetch_related("stages"):
        is_over = other.next_to_lock is None
        matches += _matches(other, 0 if is_over else other.entries.taking_room().count())
    if matches > quota:
        message = _(
            "This would take the organiser's leagues to %(matches)d matches, past their quota of %(quota)d. "
            "The site's operator can raise it."
        )
        raise Conflict("match_quota", message % {"matches": matches, "quota": quota})


def _lock_quota(founder_id: int) -> None:
    """Or two of a founder's leagues could each take the last of it. SQLite has one writer anyway.

    Locking the founder's row would deadlock with a claim, which locks an account before its league.
    """
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_xact_lock(%s)", [founder_id])


def _matches(league: League, entries: int) -> int:
    """Played and still to come."""
    played = sum(max(stage.total, stage.planned) for stage in league.stages.all())
    return played + sum(stage.plan.total(size) for stage, size in coming_fields(league, entries))
