"""Stored tables, and who goes on from them."""

from collections.abc import Container, Mapping
from dataclasses import dataclass
from itertools import pairwise

from django.db.models import QuerySet
from django.utils.translation import gettext as _

from engine.season.lineup import Qualifiers, moved_up, who_qualifies
from engine.season.state import INELIGIBLE
from engine.stages import Finish, StageRow, field_sizes
from engine.stages.divisions import Zone, zones
from engine.stages.explaining import placed_by
from leagues.seasons.models import Absence, Entry, League, OverallStanding, Stage, Standing
from leagues.seasons.selectors.lineups import absences_of, lineup_of

Table = Mapping[int, StageRow]
"""A stage's rows by entry id, in order."""


def standings_of(stage: Stage, *, group: int | None = None) -> QuerySet[Standing]:
    """Empty until its first matchday has been played."""
    rows = stage.standings.all() if group is None else stage.standings.filter(place__group=group)
    return rows.select_related("place__entry__owner").defer("place__sheet").order_by("position")


def ranks_in(stage: Stage, entries: list[int]) -> dict[int, int]:
    """Of those of the entries that are in its table."""
    rows = stage.standings.filter(place__entry__in=entries).values_list("place__entry", "row")
    return {entry: row["rank"] for entry, row in rows}


def overall_standings_of(league: League) -> QuerySet[OverallStanding]:
    return league.overall_standings.select_related("entry__owner").order_by("position")


def crowns(stage: Stage, entry_id: int) -> bool:
    """Whether it is the league's last stage, and the entry its champion."""
    league = stage.league
    return stage.number == league.recent_stages[-1].number and any(
        each["id"] == entry_id for each in league.champions
    )


def placed_by_in(stage: Stage, standing: Standing) -> str:
    """In a few words, what put the row where it is."""
    row = standing.stage_row
    return placed_by(row, is_champion=row.rank == 1 and crowns(stage, standing.place.entry_id))


def table_of(stage: Stage) -> Table:
    rows = stage.standings.order_by("position").values_list("place__entry", "row")
    return {entry_id: StageRow(**row) for entry_id, row in rows}


def finish_of(stage: Stage) -> Finish[int]:
    return Finish(stage.plan, table_of(stage), stage.tie_breaks)


def zones_of(stage: Stage) -> dict[int, Zone]:
    """By entry, those whom its table as it stands would promote or relegate."""
    return zones(finish_of(stage)) if stage.plan.promote else {}


def qualifiers(stage: Stage, eligible: Container[int]) -> Qualifiers:
    """Which of the `eligible` entries come to `stage` from the one before."""
    before = stage.before
    if before is None:
        return Qualifiers({}, [])
    return who_qualifies(stage.plan, finish_of(before), eligible)


def coming_fields(league: League, entries: int, newcomers: int = 0) -> list[tuple[Stage, int]]:
    """Each stage whose field is still open, with the largest field that `entries` entries could give it.

    That number includes the `newcomers`, who have yet to send a sheet.
    """
    stages = [stage for stage in league.recent_stages if stage.state != Stage.State.CANCELLED]
    known = {index: stage.entrants for index, stage in enumerate(stages, start=1) if stage.is_locked}
    sizes = field_sizes([stage.plan for stage in stages], entries, known)
    for index, (before, stage) in enumerate(pairwise(stages)):
        if before.plan.repeat and not stage.is_locked:
            holders = min(sizes[index], stage.plan.take or sizes[index])
            challengers = stage.sealed.values("entry").distinct().count() + newcomers
            sizes[index + 1] = min(entries, holders + challengers)
    return [
        (stage, max(size, entries) if stage.is_locked else size)
        for stage, size in zip(stages, sizes, strict=True)
        if not stage.is_locked or (stage.has_a_lock_to_come and stage.plan.takes_latecomers)
    ]


def _cut_after(stage: Stage) -> Stage | None:
    """The next stage, if this one has finished and that takes only the best."""
    if not stage.finished_at:
        return None
    coming = stage.after
    return coming if coming and coming.plan.cuts and coming.state != Stage.State.CANCELLED else None


def going_on(stage: Stage) -> set[int] | None:
    """The entries that a finished stage sends to the next; None unless that one takes only the best."""
    if (coming := _cut_after(stage)) is None:
        return None
    if coming.is_locked:
        return set(lineup_of(coming).values_list("entry", flat=True))
    return set(qualifiers(coming, stage.league.entries.active_ids()).entries)


@dataclass(frozen=True)
class Vacancy:
    """A place at a cut that `entry` won and cannot take, for a `reason` that makes it ineligible."""

    entry: int
    name: str
    reason: str

    @property
    def message(self) -> str:
        """For the row of the entry that fills it."""
        if self.reason == Absence.Reason.WITHDRAWN:
            message = _("Goes on in place of %(name)s, which withdrew.")
        elif self.reason == Absence.Reason.DISQUALIFIED:
            message = _("Goes on in place of %(name)s, which was disqualified from the league.")
        elif self.reason == Absence.Reason.SUSPENDED:
            message = _("Goes on in place of %(name)s, whose owner is suspended.")
        else:
            message = _("Goes on in place of %(name)s, which an organiser rejected.")
        return message % {"name": self.name}


def vacancies(stage: Stage) -> dict[int, Vacancy]:
    """By each entry that goes on from a finished stage only as the next in line, the place that it fills."""
    coming = _cut_after(stage)
    if coming is None or not (reasons := _ineligible(stage, coming)):
        return {}
    names = dict(lineup_of(stage).values_list("entry", "name"))
    risen = moved_up(qualifiers(coming, names), qualifiers(coming, names.keys() - reasons.keys()))
    playing = set(lineup_of(coming).values_list("entry", flat=True)) if coming.is_locked else names
    return {
        entry: Vacancy(left, names[left], reasons[left])
        for entry, left in risen.items()
        if entry in playing and left in reasons
    }


def _ineligible(stage: Stage, coming: Stage) -> dict[int, str]:
    """Why entries of `stage` cannot go on: as its lock found them, if the `coming` stage has locked."""
    entries = stage.league.entries
    gone = entries.filter(places__stage=stage).exclude(pk__in=entries.active())
    if not coming.is_locked:
        return {entry.pk: why for entry in gone if (why := entry.ineligible)}
    # A replay passes over those that have left since the lock, too.
    since = gone.exclude(pk__in=coming.absences.filter(matchday=1).values("entry")).exclude(
        pk__in=lineup_of(coming).values("entry")
    )
    found = {entry.pk: why for entry in since if (why := entry.ineligible)} if coming.before_replay else {}
    return found | dict(absences_of(coming, 1).filter(reason__in=INELIGIBLE).values_list("entry", "reason"))


def notes_on(entry: Entry, vacancy: Vacancy | None = None) -> list[str]:
    """What a table says beside an entry that has left the league, or that fills a `vacancy`."""
    notes = [_("Withdrawn")] if entry.is_withdrawn else []
    if entry.is_disqualified:
        notes.append(_("Disqualified from the league"))
    return [*notes, vacancy.message] if vacancy else notes
