"""The tables that grow with a stage's matches. Each reads a few thousand at a time."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from engine.results import Results
from engine.stages import Format, Reason
from engine.values import Integers, Json
from leagues.errors import Conflict
from leagues.exports.tables import Column, Table, flag, stage_table, words_of
from leagues.matches.lineup_cache import place_ids_of
from leagues.matches.models import SUPERSEDED, Verdict, current_ids, winner_of
from leagues.matches.store import read_matches
from leagues.seasons.models import Stage
from leagues.seasons.selectors.tables import standings_of

_ROWS_AT_ONCE = 5000
_AS_PLAYED = None, True, None


class _Played(NamedTuple):
    """A run of a stage's matches. The sides are entrants; a verdict's winner is a place."""

    ids: Integers
    results: Results
    verdicts: Mapping[int, tuple[int | None, bool, str]]
    """By id: who wins, whether it counts, and why."""


def matches(stage: Stage) -> Table:
    plan = stage.plan
    columns = [
        Column("id", _("Match ID")),
        Column("group", _("Group")),
        Column("round", _("Round")),
        Column("slot", _("Match in the round")),
        *([Column("code", None), Column(None, _("Match"))] if plan.format.is_knockout else []),
        Column("a", _("Side A")),
        Column("b", _("Side B")),
        Column("score_a", _("Score A")),
        Column("score_b", _("Score B")),
        Column("turns", words_of(stage.league).lengths),
        Column("winner", _("Winner")),
        flag("counts", _("Counts in the table")),
        Column("verdict", _("Note"), {reason.value: reason.sentence for reason in Reason}.get),
        *([Column("matchday", _("Matchday"))] if stage.has_matchdays else []),
    ]

    def rows() -> Iterator[tuple[Any, ...]]:
        names: dict[int | None, str] = dict(stage.places.values_list("pk", "name"))
        places, knockout = place_ids_of(stage), plan.format.is_knockout
        for ids, played, verdicts in _standing(stage, places):
            pairs = played.pairs
            run = (
                ids,
                pairs.group,
                pairs.round,
                pairs.slot,
                places[pairs.sides],
                played.scores,
                played.lengths,
            )
            for pk, group, round, slot, a, b, score_a, score_b, length in np.column_stack(run).tolist():
                ruled, counts, reason = verdicts.get(pk, _AS_PLAYED)
                name = plan.match_name(stage.entrants, group, round, slot) if knockout else None
                yield (
                    *(pk, group, round, slot),
                    *((name.code, name.title) if name else ()),
                    *(names[a], names[b], score_a, score_b, length),
                    *(names.get(winner_of(a, b, score_a, score_b, reason, ruled)), counts, reason),
                    *([min(plan.matchday_of(round), stage.matchday)] if plan.rounds_per_matchday else []),
                )

    return stage_table(stage, _("Matches"), columns, rows())


def crosstable(stage: Stage) -> Table:
    """Column `n` is the opponent at position `n` of the row's own group, so all groups share one table."""
    if stage.plan.format is not Format.ROUND_ROBIN:
        raise Conflict("no_crosstable", _("Only a round robin has a crosstable. Export the matches instead."))
    groups: dict[int, list[tuple[int, int, str]]] = {}
    for group, place, entry, name in standings_of(stage).values_list(
        "place__group", "place", "place__entry", "place__name"
    ):
        groups.setdefault(group, []).append((place, entry, name))
    width = max(map(len, groups.values()), default=0)
    headings = [name for *_ids, name in groups[1]] if len(groups) == 1 else range(1, width + 1)
    marks = {
        "win": pgettext("crosstable export", "W"),
        "draw": pgettext("crosstable export", "D"),
        "loss": pgettext("crosstable export", "L"),
        "void": pgettext("crosstable export", "void"),
    }

    def words(cell: Json | None) -> str | None:
        if cell is None:
            return None
        return f"{marks[cell['outcome']]} {cell['for']}:{cell['against']}{' *' if cell['verdict'] else ''}"

    columns = [
        Column("group", _("Group")),
        Column("position", _("Position")),
        Column("entry", None),
        Column("name", words_of(stage.league).entrant),
        Column("cells", None),
        *(Column(None, f"#{each}" if isinstance(each, int) else each, words) for each in headings),
        flag("withdrawn", _("Withdrawn")),
    ]

    def rows() -> Iterator[list[Any]]:
        withdrawn = stage.league.entries.withdrawn_ids()
        grid = _Grid(stage, [[place for place, *_rest in members] for members in groups.values()])
        for group, members in groups.items():
            for position, (place, entry, name) in enumerate(members, start=1):
                cells = grid.cells_of(place)
                padded = [*cells, *[None] * (width - len(cells))]
                yield [group, position, entry, name, cells, *padded, entry in withdrawn]

    return stage_table(stage, _("Crosstable"), columns, rows())


class _Grid:
    """Each entrant's score against each of its group, from one reading of the matches."""

    def __init__(self, stage: Stage, groups: list[list[int]]) -> None:
        """`groups` have their places in the order of the table."""
        places = place_ids_of(stage)
        self._entrant = {place: entrant for entrant, place in enumerate(places.tolist())}
        self._group, self._column = dict[int, Integers](), np.zeros(len(places), np.int64)
        for members in groups:
            entrants = np.array([self._entrant[place] for place in members])
            self._column[entrants] = np.arange(len(members))
            self._group |= dict.fromkeys(members, entrants)
        shape = len(places), max(map(len, groups))
        self._scores, self._met = np.zeros(shape, np.int8), np.zeros(shape, np.bool_)
        self._verdicts = defaultdict[int, dict[int, tuple[int | None, bool, str]]](dict)
        for run in _standing(stage, places):
            self._add(run)

    def _add(self, run: _Played) -> None:
        sides, scores = run.results.pairs.sides, run.results.scores
        needed = np.min_scalar_type(-1 - int(np.abs(scores).max(initial=0)))
        self._scores = self._scores.astype(np.result_type(self._scores, needed), copy=False)
        cells = sides, self._column[sides[:, ::-1]]
        self._scores[cells], self._met[cells] = scores, True
        for row in np.flatnonzero(np.isin(run.ids, list(run.verdicts))):
            for entrant, column in zip(sides[row].tolist(), cells[1][row].tolist(), strict=True):
                self._verdicts[entrant][column] = run.verdicts[int(run.ids[row])]

    def cells_of(self, place: int) -> list[Json | None]:
        """Each match as that place saw it."""
        entrant, rivals = self._entrant[place], self._group[place]
        own, met = (table[entrant, : len(rivals)].tolist() for table in (self._scores, self._met))
        theirs = self._scores[rivals, self._column[entrant]].tolist()
        cells = [
            _cell(*scores) if has_met else None for has_met, *scores in zip(met, own, theirs, strict=True)
        ]
        for column, (winner, counts, reason) in self._verdicts[entrant].items():
            outcome = "draw" if winner is None else "win" if winner == place else "loss"
            ruled = {"outcome": outcome if counts else "void", "verdict": reason}
            cells[column] = _cell(own[column], theirs[column]) | ruled
        return cells


def _cell(own: int, theirs: int) -> Json:
    outcome = "draw" if own == theirs else "win" if own > theirs else "loss"
    return {"outcome": outcome, "for": own, "against": theirs, "verdict": None}


def _standing(stage: Stage, places: Integers) -> Iterator[_Played]:
    """In order, without those that a ruling has superseded, or of a matchday that is being played."""
    ids = current_ids(stage)[: stage.settled - stage.before_replay]
    for start in range(0, len(ids), _ROWS_AT_ONCE):
        run = ids[start : start + _ROWS_AT_ONCE]
        ruled = Verdict.objects.filter(pk__gte=run.start, pk__lt=run.stop)
        verdicts = {row[0]: row[1:] for row in ruled.values_list("pk", "winner", "counts", "reason")}
        stands = np.ones(len(run), np.bool_)
        stands[[pk - run.start for pk, verdict in verdicts.items() if verdict[2] == SUPERSEDED]] = False
        yield _Played(
            np.arange(run.start, run.stop)[stands], read_matches(stage, places, run)[stands], verdicts
        )
