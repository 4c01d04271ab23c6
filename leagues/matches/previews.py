"""How a ruling moves a stage's table and the league's. A preview shows this, as the ruling's reply does.

Its effects are plain JSON with entries by id, so that a job can keep them and no name in them grows stale.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, NamedTuple

from engine.season import state
from engine.season.play import champions, overall_table
from engine.season.repairs import Repair
from engine.season.rulings import Scope, scope_of
from engine.stages import OverallRow
from engine.values import Json
from leagues.matches.models import Ruling
from leagues.seasons.models import Entry, Place, Stage
from leagues.seasons.selectors.leagues import get_stage


class Placing(NamedTuple):
    group: int
    rank: int
    points: float
    disqualified: bool


class Move(NamedTuple):
    entry: int
    name: str
    withdrawn: bool
    before: Placing | None
    after: Placing | None


class StageChange(NamedTuple):
    """`moves` has each row that changes, joins or leaves."""

    stage: Stage
    replayed: bool
    played: int
    superseded: int
    moves: list[Move]


class OverallMove(NamedTuple):
    """An entry's row of the overall table after a ruling, and how it stood before, if it did."""

    entry: Entry
    row: OverallRow[int]
    before: Placing | None


def effects_of(ruling: Ruling, basis: int, season: state.Season, repairs: Sequence[Repair]) -> Json:
    """From what is stored to the `season`, as the ruling has left that."""
    league, table = ruling.stage.league, overall_table(season)
    stored = dict(league.overall_standings.values_list("entry", "row"))
    before = {entry: [1, row["rank"], row["points"], row["disqualified"]] for entry, row in stored.items()}
    columns = [field.name for field in fields(OverallRow)]
    return {
        "ruling": {key: getattr(ruling, key) for key in ("number", "kind", "reason", "details")},
        "is_made": False,
        "basis": basis,
        "repairs": [
            [each.stage.number, each.replayed, len(each.fresh), each.superseded, list(_moves(each))]
            for each in repairs
        ],
        "overall": [[[getattr(row, column) for column in columns], before.get(row.entry)] for row in table],
        "champions": champions(season, table),
        "champions_before": [champion["id"] for champion in league.champions],
        "stays_in": _stays_in(ruling, season),
    }


def _moves(repair: Repair) -> Iterator[list[Any]]:
    old, new = (
        {entry: [row.group, row.rank, row.points, row.disqualified] for entry, row in table.items()}
        for table in (repair.old_table, repair.stage.table)
    )
    return (
        [entry, old.get(entry), new.get(entry)] for entry in new | old if old.get(entry) != new.get(entry)
    )


def _stays_in(ruling: Ruling, season: state.Season) -> list[int]:
    if ruling.kind != Ruling.Kind.DISQUALIFY or scope_of(ruling.details) is Scope.STAGE:
        return []
    later = season.later(season.stage(ruling.stage.number))
    return [stage.number for stage in later if ruling.details["entry"] in stage.seats]


@dataclass(frozen=True)
class Outcome:
    """A ruling's effects, with the names that its entries have now. A preview's `ruling` is not saved."""

    ruling: Ruling
    effects: Json

    @property
    def basis(self) -> int:
        """The number of the last trail record that it rests on."""
        return int(self.effects["basis"])

    @cached_property
    def repairs(self) -> list[StageChange]:
        return [self._change(*each) for each in self.effects["repairs"]]

    @cached_property
    def overall(self) -> list[OverallMove]:
        rows = ((OverallRow(*row), before) for row, before in self.effects["overall"])
        return [OverallMove(self._entries[row.entry], row, _placing(before)) for row, before in rows]

    @property
    def champions(self) -> list[Json]:
        return [self._entries[entry].as_champion() for entry in self.effects["champions"]]

    @property
    def champions_before(self) -> list[Json]:
        return [self._entries[entry].as_champion() for entry in self.effects["champions_before"]]

    @property
    def stays_in(self) -> list[Stage]:
        """Later stages that had locked with the entry that it disqualifies from the league, and keep it."""
        return [get_stage(self.ruling.stage.league, number) for number in self.effects["stays_in"]]

    @cached_property
    def _entries(self) -> dict[int, Entry]:
        effects = self.effects
        named = {row[0] for row, _before in effects["overall"]}.union(
            effects["champions_before"], (move[0] for *_counts, moves in effects["repairs"] for move in moves)
        )
        entries = self.ruling.stage.league.entries.select_related("owner")
        return entries.only("league", "name", "guest", "withdrawn_at", "owner").in_bulk(named)

    def _change(
        self, number: int, replayed: bool, played: int, superseded: int, moves: list[Any]
    ) -> StageChange:
        stage, entries = get_stage(self.ruling.stage.league, number), self._entries
        # Whoever is newly through has no place yet in a preview, and comes with its last name.
        so_far = stage.league.stages.filter(number__range=(self.ruling.stage.number, number))
        places = Place.objects.filter(stage__in=so_far).exclude(matchday=None).order_by("stage__number")
        names = dict(places.values_list("entry", "name"))
        shown = [
            Move(e, names.get(e, entries[e].name), entries[e].is_withdrawn, _placing(before), _placing(after))
            for e, before, after in moves
        ]
        return StageChange(stage, replayed, played, superseded, shown)


def _placing(columns: list[Any] | None) -> Placing | None:
    return Placing(*columns) if columns else None
