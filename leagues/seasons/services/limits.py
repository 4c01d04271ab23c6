"""How large a league may grow. Entries and settings are checked against this, so a lock never has to be."""

from django.conf import settings
from django.db.models import Count, Q
from django.utils.translation import gettext as _

from engine.stages.plan import LARGEST_GROUP, LARGEST_SWISS
from leagues.errors import Conflict
from leagues.players.models import Player
from leagues.seasons.models import Entry, League
from leagues.seasons.selectors.tables import coming_fields

MOST_ENTRIES = 10_000


def require_within_limits(league: League, newcomers: int = 0) -> None:
    """Call it holding the league's lock."""
    entries = league.entries.taking_room().count() + newcomers
    if entries > MOST_ENTRIES:
        raise Conflict(
            "league_full", _("A league holds at most %(limit)d entries.") % {"limit": MOST_ENTRIES}
        )
    for stage, size in coming_fields(league, entries):
        if size > stage.plan.largest_field:
            message = _(
                "'%(stage)s' holds at most %(limit)d entrants: a round-robin group holds %(group)d, and a "
                "Swiss %(swiss)d. An organiser can give it more groups, or a 'take'."
            )
            limits = {"limit": stage.plan.largest_field, "group": LARGEST_GROUP, "swiss": LARGEST_SWISS}
            raise Conflict("stage_full", message % {"stage": stage.name, **limits})
    require_quota(league, entries)


def require_quota(league: League, entries: int | None = None) -> None:
    if league.created_by_id is None:
        return
    if entries is None:
        entries = league.entries.taking_room().count()
    # The founder's row is locked too, or two of their leagues could each take the last of the quota.
    founder = Player.objects.select_for_update(no_key=True).get(founded=league)
    quota = settings.MATCH_QUOTA if founder.match_quota is None else founder.match_quota
    others = founder.founded.exclude(pk=league.pk).prefetch_related("stages")
    counted = others.annotate(
        active=Count(
            "entries", filter=Q(entries__withdrawn_at=None) & ~Q(entries__status=Entry.Status.REJECTED)
        )
    )
    matches = _matches(league, entries) + sum(_matches(other, other.active) for other in counted)
    if matches > quota:
        message = _(
            "This would take the organiser's leagues to %(matches)d matches, past their quota of %(quota)d. "
            "The site's operator can raise it."
        )
        raise Conflict("match_quota", message % {"matches": matches, "quota": quota})


def _matches(league: League, entries: int) -> int:
    """Played and still to come."""
    played = sum(max(stage.total, stage.planned) for stage in league.stages.all())
    return played + sum(stage.plan.total(size) for stage, size in coming_fields(league, entries))
