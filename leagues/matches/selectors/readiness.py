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


def readiness_of(stage: Stage, entries: Sequence[Entry]) -> list[Readiness]:
    """A sealed sheet shows as submitted even if it is illegal now.

    Otherwise an organiser could read it by banning one skill after another. Only its owner is told.
    """
    submitted = set(stage.submissions.values_list("entry", flat=True))
    qualified = qualifiers(stage, stage.league.entries.active_ids())
    found = []
    for fate in fates(stage, entries, qualified):
        has_sheet = isinstance(fate, Place) or fate.reason == Absence.Reason.ILLEGAL_SHEET
        if has_sheet and fate.entry_id in submitted:
            found.append(Readiness(fate.entry, "submitted"))
        elif isinstance(fate, Place):
            found.append(Readiness(fate.entry, "carries_over"))
        else:
            found.append(Readiness(fate.entry, "sits_out", fate.reason))
    return found
