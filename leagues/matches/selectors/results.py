"""A group's matches as arrays, the arithmetic behind a row of its table, and a stage's fingerprint."""

from dataclasses import asdict, dataclass, replace
from datetime import datetime
from functools import lru_cache
from math import comb
from typing import Any

import numpy as np
from django.db.models import Min
from django.utils.translation import gettext as _

from engine.results import Pairs, Results
from engine.season.rulings import rulings_for
from engine.stages import Field, Format, Reason, Rulings, StageRow, Verdict, explain, join_results
from engine.stages.verdicts import MatchOutcomes, judge
from engine.values import Integers, Json
from leagues.errors import Conflict, NotFound
from leagues.long_requests import Lane, wait_for_turn
from leagues.matches.models import Batch, current_ids, first_match_id
from leagues.matches.selectors.rulings import recorded_rulings_of
from leagues.matches.selectors.searching import matches_in
from leagues.matches.store import read_matches
from leagues.seasons.models import Stage, Standing
from leagues.seasons.selectors.leagues import trail_of
from leagues.seasons.selectors.lineups import lineup_of
from leagues.seasons.selectors.tables import standings_of

# Fewer are read in a few milliseconds, and would only push a large group out of the cache.
_WORTH_KEEPING = 5_000
_READ_AT_ONCE = 200_000


@dataclass(frozen=True, slots=True)
class Entrant:
    index: int
    """Its seed less one, as the arrays have it."""
    entry_id: int
    name: str
    disqualified: bool

    @property
    def seed(self) -> int:
        return self.index + 1


@dataclass(frozen=True, eq=False)
class GroupResults:
    """Row `n` of `played` and of `judged` is the match `ids[n]`. Requests share the arrays: change none.

    A knockout's rows include any that a ruling has superseded; `engine.stages.running.trace` tells which.
    """

    entrants: list[Entrant]
    """The whole lineup, in seed order."""
    members: Integers
    field: Field
    rulings: Rulings
    ids: range | Integers
    played: Results
    judged: MatchOutcomes


def entrants_of(stage: Stage) -> list[Entrant]:
    """In seed order."""
    places = lineup_of(stage).values_list("entry", "name", "disqualified")
    return [Entrant(index, *place) for index, place in enumerate(places)]


def results_of(stage: Stage, group: int = 1) -> GroupResults:
    """For a locked stage. While it plays, the matches before the first batch that is not yet stored."""
    sizes = stage.plan.group_sizes(stage.entrants)
    if not 1 <= group <= len(sizes):
        raise NotFound("no_such_group", _("This stage has no group %(group)d.") % {"group": group})
    ids = current_ids(stage)
    if stage.state == Stage.State.PLAYING:
        unstored = stage.batches.exclude(state=Batch.State.DONE).aggregate(first=Min("first_match"))["first"]
        ids = range(ids.start, min(ids.stop, unstored or ids.stop))
    if (
        stage.plan.format is Format.ROUND_ROBIN and not stage.has_matchdays
    ):  # Its matches were planned group by group.
        start = sum(comb(size, 2) for size in sizes[: group - 1])
        ids = ids[start : start + comb(sizes[group - 1], 2)]
    read = _kept if stage.state != Stage.State.PLAYING and len(ids) >= _WORTH_KEEPING else _read_in_turn
    found = read(stage, stage.generation, stage.last_locked, stage.locked_at, group, ids)
    if read is not _kept and len(ids) <= _READ_AT_ONCE:
        return found
    names = dict(stage.places.values_list("entry", "name"))  # A mask changes those that were kept.
    return replace(found, entrants=[replace(each, name=names[each.entry_id]) for each in found.entrants])


def _read(
    stage: Stage, generation: int, _matchday: int, _locked_at: datetime | None, group: int, ids: range
) -> GroupResults:
    """The time is part of the cache's key because a restored database can give another stage the same id."""
    places = list(lineup_of(stage).values_list("pk", "shared_owner", "origin"))
    entrants, recorded_rulings = entrants_of(stage), recorded_rulings_of(stage)
    if not Stage.objects.filter(pk=stage.pk, generation=generation, entrants=stage.entrants).exists():
        raise Conflict("stage_moved", _("This stage has just changed. Ask again."))
    place_ids, shared_owners, origins = zip(*places, strict=True)
    through = None if stage.finished_at else stage.plan.rounds_of(stage.last_locked)[-1]
    field = Field(len(places), shared_owners, origins, map(tuple, stage.missed), through)
    rulings = rulings_for(recorded_rulings, [entrant.entry_id for entrant in entrants])
    own, played = _matches_of(stage, np.array(place_ids), group, ids)
    return GroupResults(
        entrants,
        stage.plan.members_of(field)[group],
        field,
        rulings,
        own,
        played,
        judge(field, played, rulings, knockout=stage.plan.format.is_knockout),
    )


_just_read = lru_cache(maxsize=1)(_read)


def _read_in_turn(stage: Stage, *which: Any) -> GroupResults:
    """Whoever had the turn before may have read the same."""
    if len(which[-1]) <= _READ_AT_ONCE:
        return _read(stage, *which)
    wait_for_turn(Lane.PAGES)
    return _just_read(stage, *which)


_kept = lru_cache(maxsize=3)(_read_in_turn)


def _matches_of(
    stage: Stage, place_ids: Integers, group: int, ids: range
) -> tuple[range | Integers, Results]:
    """Return the group's among those `ids`, and their own ids. Only a run at a time is at its full size."""
    own, runs = [], []
    for start in range(0, len(ids) or 1, _READ_AT_ONCE):
        some = ids[start : start + _READ_AT_ONCE]
        played = _compact(read_matches(stage, place_ids, some))
        if stage.has_matchdays:  # Its groups take turns, and it may have voided matches.
            rows = np.flatnonzero(played.pairs.group == group)
            own.append(some.start + rows)
            played = played[rows]
        runs.append(played)
    return np.concatenate(own) if own else ids, join_results(runs)


def _compact(played: Results) -> Results:
    """Under half the size. Scores keep room for their differences."""
    small = np.abs(played.scores).max(initial=0) < 2**14
    scores = played.scores.astype(np.int16) if small else played.scores
    return Results(Pairs.from_table(played.pairs.table().astype(np.int16)), scores, played.lengths)


def latest_fingerprint(stage: Stage) -> str | None:
    """As the trail has it. Each matchday, ruling and void gives the stage a new one."""
    records = trail_of(stage.league).filter(action="stage.fingerprinted", details__stage=stage.number)
    record = records.order_by("number").last()
    return record.details["fingerprint"] if record else None


def get_standing(stage: Stage, entry_id: int) -> Standing:
    if standing := standings_of(stage).filter(place__entry=entry_id).first():
        return standing
    raise NotFound("no_such_standing", _("This stage's table has no row for that entry."))


def explanation_of(standing: Standing) -> list[Json]:
    """Each step that placed the row, with every opponent's share by name."""
    stage = standing.stage
    group = list(
        stage.standings.filter(place__group=standing.place.group).values_list("place", "place__name", "row")
    )
    seat = {place: row["entrant"] for place, _name, row in group}
    names = {row["entrant"]: name for _place, name, row in group}
    columns = ["group", "round", "slot", "a", "b", "score_a", "score_b", "length"]
    seen = first_match_id(stage.pk) + stage.settled  # The table has seen none of a matchday in play.
    stored = matches_in([stage], entry_id=standing.place.entry_id).filter(pk__lt=seen)
    lines, verdicts = [], {}
    for index, (*line, reason, winner, counts) in enumerate(
        stored.values_list(*columns, "verdict__reason", "verdict__winner", "verdict__counts")
    ):
        lines.append([*line[:3], seat[line[3]], seat[line[4]], *line[5:]])
        if reason:
            verdicts[index] = Verdict(seat.get(winner), counts, Reason(reason))
    matches = Results.from_table(np.array(lines, np.int64).reshape(-1, len(columns)))
    rows = [StageRow(**row) for _place, _name, row in group]
    return [
        asdict(step)
        | {
            "shares": [
                {"opponent": names.get(s.opponent), "bye": s.opponent is None, "value": s.value}
                for s in step.shares
            ]
        }
        for step in explain(stage.plan, rows, standing.row["entrant"], matches, verdicts)
    ]
