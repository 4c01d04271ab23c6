"""A league's overall table and champions, as they are or as a ruling would leave them. Nothing is saved."""

from collections.abc import Container, Iterable
from dataclasses import dataclass

from engine.game import Json
from engine.playing import Ending
from engine.stages import OverallRow, champions, overall
from leagues.seasons.models import Entry, League, OverallStanding, Place
from leagues.seasons.selectors.tables import finish_of


def overall_rows(
    league: League, disqualified: Container[int], repaired: Iterable[tuple[int, Ending[Place]]] = ()
) -> list[OverallRow[int]]:
    """`repaired` pairs a stage's number with an ending that takes the place of its stored table."""
    endings = dict(repaired)
    finishes = [
        endings[stage.number].finish if stage.number in endings else finish_of(stage)
        for stage in league.stages.all()
        if stage.finished_at
    ]
    return overall(finishes, league.overall_method, disqualified=disqualified)


def champions_among(league: League, rows: Iterable[OverallRow[int]]) -> list[Json]:
    """As the league stores them, in order of entry. There is none until the last stage has finished."""
    if not all(stage.finished_at for stage in league.stages.all()):
        return []
    first = league.entries.filter(pk__in=champions(rows)).order_by("pk")
    return [{"id": entry.pk, "name": entry.name, "withdrawn": entry.is_withdrawn} for entry in first]


@dataclass(frozen=True)
class OverallMove:
    """An entry's row of the overall table after a ruling, and its stored one, if it has any."""

    entry: Entry
    row: OverallRow[int]
    before: OverallRow[int] | None


@dataclass(frozen=True)
class OverallChange:
    table: list[OverallMove]
    champions: list[Json]
    champions_before: list[Json]


def overall_change(league: League, rows: list[OverallRow[int]]) -> OverallChange:
    """From the stored table to `rows`."""
    stored = OverallStanding.objects.filter(league=league).values_list("entry", "row")
    before = {entry: OverallRow(**row) for entry, row in stored}
    entries = {entry.pk: entry for entry in league.entries.select_related("owner").defer("story")}
    return OverallChange(
        [OverallMove(entries[row.entry], row, before.get(row.entry)) for row in rows],
        champions_among(league, rows),
        league.champions,
    )
