"""Who has sent a sheet for the open stage, who would carry one over, and who would sit out."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from leagues.errors import Conflict
from leagues.matches.lining_up import fates
from leagues.players.actors import Actor
from leagues.seasons.models import Absence, Entry, Place, Stage
from leagues.seasons.selectors.entries import entries_of
from leagues.seasons.selectors.leagues import require_organiser
from leagues.seasons.selectors.tables import qualifiers


@dataclass(frozen=True)
class Readiness:
    entry: Entry
    status: str
    reason: str | None = None


def entries_to_check(actor: Actor, stage: Stage) -> QuerySet[Entry]:
    require_organiser(actor, stage.league)
    if stage.state != Stage.State.OPEN:
        raise Conflict("stage_not_open", _("'%(stage)s' is not open.") % {"stage": stage.title})
    return entries_of(stage.league).order_by("pk")


def readiness_of(actor: Actor, stage: Stage, entries: Sequence[Entry]) -> list[Readiness]:
    """A sealed sheet that someone else sent shows as submitted even if it is illegal now.

    Otherwise an organiser could read it by banning one skill after another.
    """
    senders = dict(stage.submissions.order_by("pk").values_list("entry", "submitted_by"))  # The latest wins.
    hidden = {entry for entry, sender in senders.items() if not actor.player or sender != actor.player.pk}
    qualified = qualifiers(stage, stage.league.entries.active_ids())
    found = []
    for fate in fates(stage, entries, qualified):
        if isinstance(fate, Place):
            found.append(Readiness(fate.entry, "submitted" if fate.entry_id in senders else "carries_over"))
        elif fate.reason == Absence.Reason.ILLEGAL_SHEET and fate.entry_id in hidden:
            found.append(Readiness(fate.entry, "submitted"))
        else:
            found.append(Readiness(fate.entry, "sits_out", fate.reason))
    return found
