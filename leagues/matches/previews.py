"""How a ruling moves a stage's table and the league's. A preview shows this, as the ruling's reply does."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from engine.season.repairs import Repair
from engine.stages import OverallRow, StageRow
from engine.values import Json
from leagues.seasons.models import Entry, League, OverallStanding, Stage


@dataclass(frozen=True)
class Move:
    entry: int
    name: str
    withdrawn: bool
    before: StageRow | None
    after: StageRow | None


@dataclass(frozen=True)
class StageChange:
    stage: Stage
    repair: Repair

    @cached_property
    def moves(self) -> list[Move]:
        """Each row that changes, joins or leaves."""

        def placing(row: StageRow | None) -> object:
            return row and (row.group, row.rank, row.points, row.disqualified)

        old, new, places = self.repair.old_table, self.repair.stage.table, self.repair.stage.places
        withdrawn = self.stage.league.entries.withdrawn_ids()
        moves = (Move(e, places[e][-1].name, e in withdrawn, old.get(e), new.get(e)) for e in new | old)
        return [move for move in moves if placing(move.before) != placing(move.after)]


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


def overall_change(league: League, rows: list[OverallRow[int]], champions: Iterable[int]) -> OverallChange:
    """From the stored table to `rows`."""
    stored = OverallStanding.objects.filter(league=league).values_list("entry", "row")
    before = {entry: OverallRow(**row) for entry, row in stored}
    entries = {entry.pk: entry for entry in league.entries.select_related("owner").defer("story")}
    return OverallChange(
        [OverallMove(entries[row.entry], row, before.get(row.entry)) for row in rows],
        [entries[entry].as_champion() for entry in champions],
        league.champions,
    )
