"""Stored tables, and who goes on from them."""

from collections.abc import Container, Mapping

from django.db.models import QuerySet

from engine.lineup import Qualifiers, who_qualifies
from engine.stages import StageRow, field_sizes
from leagues.seasons.models import League, OverallStanding, Stage, Standing
from leagues.seasons.selectors.history import lineup_of

Table = Mapping[int, StageRow]
"""A stage's rows by entry id, in order."""


def standings_of(stage: Stage, *, group: int | None = None) -> QuerySet[Standing]:
    """Empty until the stage finishes."""
    rows = stage.standings.all() if group is None else stage.standings.filter(place__group=group)
    return rows.select_related("place__entry__owner").defer("place__sheet").order_by("position")


def overall_standings_of(league: League) -> QuerySet[OverallStanding]:
    return league.overall_standings.select_related("entry__owner").order_by("position")


def table_of(stage: Stage) -> Table:
    rows = stage.standings.order_by("position").values_list("place__entry", "row")
    return {entry_id: StageRow(**row) for entry_id, row in rows}


def qualifiers(stage: Stage, eligible: Container[int]) -> Qualifiers:
    """Which of the `eligible` entries come to `stage` from the one before."""
    before = stage.before
    if before is None:
        return Qualifiers({}, [])
    return who_qualifies(stage.plan, table_of(before), before.tie_breaks, eligible)


def coming_fields(league: League, entries: int) -> list[tuple[Stage, int]]:
    """Each stage that is still to lock, with the largest field that `entries` entries could give it."""
    stages = [stage for stage in league.stages.all() if stage.state != Stage.State.CANCELLED]
    known = {stage.number: stage.entrants for stage in stages if stage.is_locked}
    sizes = field_sizes([stage.plan for stage in stages], entries, known)
    return [(stage, size) for stage, size in zip(stages, sizes, strict=True) if not stage.is_locked]


def going_on(stage: Stage) -> set[int] | None:
    """The entries that a finished stage sends to the next; None unless that one takes only the best."""
    coming = next((each for each in stage.league.stages.all() if each.number == stage.number + 1), None)
    if coming is None or not coming.plan.cuts or coming.state == Stage.State.CANCELLED:
        return None
    if coming.is_locked:
        return set(lineup_of(coming).values_list("entry", flat=True))
    return set(qualifiers(coming, stage.league.entries.active_ids()).entries)
