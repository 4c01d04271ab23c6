"""Who has sent a sheet for the open stage, who would carry one over, and who would sit out."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from engine.season import state
from engine.season.lineup import prospects
from leagues.errors import Conflict
from leagues.matches.lineups import add_sealed_sheets
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, Stage
from leagues.seasons.selectors.entries import entries_of
from leagues.seasons.selectors.leagues import require_organiser
from leagues.seasons.selectors.season import load_season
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
    league, ids = stage.league, [entry.pk for entry in entries]
    these = league.entries.filter(pk__range=(min(ids, default=0), max(ids, default=0)))
    season = load_season(league, these)
    unseal = add_sealed_sheets(stage, season.stage(stage.number), these)
    qualified = qualifiers(stage, league.entries.active_ids()).entries
    found = prospects(season, season.stage(stage.number), qualified, unseal)

    def readiness(entry: Entry, prospect: state.Place | str) -> Readiness:
        if isinstance(prospect, state.Place):
            return Readiness(entry, "submitted" if entry.pk in senders else "carries_over")
        if prospect == state.ILLEGAL_SHEET and entry.pk in hidden:
            return Readiness(entry, "submitted")
        return Readiness(entry, "sits_out", prospect)

    return [readiness(entry, found[entry.pk]) for entry in entries]
