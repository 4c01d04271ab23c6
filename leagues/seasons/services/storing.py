"""Storing what `engine.season` has made of a stage: its lock, its lineup, its table and its repairs.

`leagues.matches` decides when. Call these holding the league's lock.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, fields
from functools import partial
from typing import Any

from django.conf import settings
from django.db.models import Q
from django.utils import timezone, translation

from engine.season import state
from engine.season.lineup import Unseal, lock_record, sheet_to_play
from engine.season.play import Ending
from engine.season.repairs import Repair
from engine.stages import OverallRow
from engine.text.remarks import InputError
from engine.values import Json
from leagues.audit.services import record
from leagues.database import insert_rows
from leagues.players.actors import OPERATOR, Actor
from leagues.seasons.models import (
    Absence,
    League,
    OverallStanding,
    Place,
    Stage,
    Standing,
    Submission,
    UseCount,
)
from leagues.seasons.services.stages import reveal_dice

# The lock


def hold_stage(stage: Stage, reason: str) -> None:
    stage.hold = reason
    stage.save(update_fields=["hold"])
    record(stage.league.trail_id, OPERATOR, "stage.held", stage=stage.number, reason=reason)


def store_lock(row: Stage, season: state.Season, unseal: Unseal, actor: Actor) -> None:
    """Freeze the rules, the plan and the lineup, reveal the dice, and begin the first generation."""
    stage = season.stage(row.number)
    _store_places(row, stage, stage.seats)
    Absence.objects.bulk_create(_absences(row, season, unseal))
    row.state, row.hold, row.locked_at, row.generation = Stage.State.PLAYING, "", timezone.now(), 1
    row.rules, row.rules_version = stage.matchday.rules, stage.versions[0]
    row.frozen_plan = stage.settings["plan_settings"]
    row.entrants, row.total = len(stage.seats), stage.plan.total(len(stage.seats))
    dice = reveal_dice(row, (place.receipt for place in stage.matchday.places.values()))
    row.save()
    record(row.league.trail_id, actor, "stage.locked", **lock_record(stage), **dice)


def _store_places(row: Stage, stage: state.Stage, entries: Iterable[int]) -> None:
    """Store the places of those entries, which have seats."""
    named = Submission.objects.filter(Q(stage=row) | Q(places__stage__league=row.league_id))
    submissions, rows = dict(named.values_list("receipt", "pk")), []
    for entry in entries:
        place, seat, at_lock = stage.matchday.places[entry], stage.seats[entry], None
        if entry in stage.origins_at_lock:
            came_through = entry not in stage.latecomers
            at_lock = json.dumps({"seed": seat.seed, "origin": seat.origin, "came_through": came_through})
        ids = (row.pk, entry, submissions[place.receipt])
        is_carried = place.sent_for != stage.number
        rows.append(
            (*ids, *seat, place.name, is_carried, place.disqualified, json.dumps(place.sheet), at_lock)
        )
    columns = ["stage_id", "entry_id", "submission_id", *state.Seat._fields, "name", "carried_over"]
    insert_rows(Place, [*columns, "disqualified", "sheet", "at_lock"], rows)


def _illegal(row: Stage, entry: int, check: Callable[[], object], *, at_lock: bool) -> Absence:
    """`check` raises what is wrong with the sheet. It is asked in each language, for any later reader."""
    problems = {}
    for language, _name in settings.LANGUAGES:
        try:
            with translation.override(language):
                check()
        except InputError as error:
            problems[language] = [asdict(problem) for problem in error.problems]
    return Absence(stage=row, entry_id=entry, reason=state.ILLEGAL_SHEET, problems=problems, at_lock=at_lock)


def _absences(row: Stage, season: state.Season, unseal: Unseal) -> Iterator[Absence]:
    stage = season.stage(row.number)
    day, game, rules = stage.matchday, season.game_of(stage), season.rules_of(stage)
    histories = season.histories() if state.ILLEGAL_SHEET in day.absences.values() else {}
    for entry, reason in day.absences.items():
        if reason == state.ILLEGAL_SHEET:
            sent = unseal(entry) if entry in day.sent else None
            check = partial(sheet_to_play, game, sent, histories[entry], rules, season.growth)
            yield _illegal(row, entry, check, at_lock=True)
        else:
            yield Absence(stage=row, entry_id=entry, reason=reason)


# Play


def store_planned(row: Stage, more: int) -> None:
    """That many more match ids have been handed out."""
    row.planned, row.error = row.planned + more, ""
    row.save(update_fields=["planned", "error"])


def store_error(seen: Stage, error: str) -> None:
    """Why the stage could not move on, unless it has since. This needs no lock."""
    Stage.objects.filter(pk=seen.pk, state=Stage.State.PLAYING, planned=seen.planned).update(error=error)


# The finish


def store_table(row: Stage, stage: state.Stage, ending: Ending) -> None:
    """Store the finished stage's standings and use counts, in place of any that it had."""
    place_ids, day = dict(row.places.values_list("entry", "pk")), stage.matchday
    row.standings.all().delete()
    lines = [
        (row.pk, n, place_ids[entry], _json(line)) for n, (entry, line) in enumerate(stage.table.items(), 1)
    ]
    insert_rows(Standing, ["stage_id", "position", "place_id", "row"], lines)

    UseCount.objects.filter(place__stage=row).delete()
    counts = [
        (place_ids[entry], tally.label, tally.firings, tally.matches)
        for entry, tallies in day.use_counts.items()
        for tally in tallies
    ]
    insert_rows(UseCount, ["place_id", "label", "firings", "matches"], counts)

    row.places.filter(disqualified=True).update(disqualified=False)
    out = [entry for entry, place in day.places.items() if place.disqualified]
    row.places.filter(entry__in=out).update(disqualified=True)
    row.total, row.tie_breaks = stage.standing, stage.tie_breaks
    row.passes = [asdict(each) for each in ending.conclusion.passes]
    row.state, row.finished_at = Stage.State.FINISHED, row.finished_at or timezone.now()
    row.statistics, row.error = None, ""
    row.save()


def store_ratings(seen: Stage, ratings: Sequence[float], statistics: list[Json]) -> bool:
    """Returns False, having stored nothing, if the stage has been ruled on or rated since it was `seen`."""
    unmoved = Stage.objects.filter(pk=seen.pk, generation=seen.generation, statistics__isnull=True)
    if not unmoved.update(statistics=statistics):
        return False
    standings = list(seen.standings.all())
    for standing in standings:
        standing.rating = None if standing.row["disqualified"] else ratings[standing.row["entrant"]]
    # An upsert, since `bulk_update` builds a CASE with a branch for each row.
    Standing.objects.bulk_create(
        standings, update_conflicts=True, unique_fields=["id"], update_fields=["rating"]
    )
    return True


def store_overall(league: League, table: Sequence[OverallRow[int]], champions: list[Json]) -> None:
    league.overall_standings.all().delete()
    lines = [(league.pk, position, row.entry, _json(row)) for position, row in enumerate(table, start=1)]
    insert_rows(OverallStanding, ["league_id", "position", "entry_id", "row"], lines)
    league.champions = champions
    league.save(update_fields=["champions"])


def _json(row: Any) -> str:
    """Not `asdict`, whose deep copy costs more than the rest of a large table."""
    return json.dumps({field.name: getattr(row, field.name) for field in fields(row)})


# Rulings


def store_repair(row: Stage, repair: Repair) -> None:
    """Begin the stage's next generation, with the lineup that the repair has left it."""
    stage = repair.stage
    if repair.replayed:
        row.places.update(seed=None)  # First, so that no seed is ever held twice.
        stored = dict(row.places.values_list("entry", "pk"))
        seated = [Place(pk=stored[e], **seat._asdict()) for e, seat in stage.seats.items() if e in stored]
        Place.objects.bulk_update(seated, state.Seat._fields, 500)
        _store_places(row, stage, [entry for entry in stage.seats if entry not in stored])
    if repair.illegal is not None:
        row.absences.filter(at_lock=False).delete()
        Absence.objects.bulk_create(_illegal(row, *each, at_lock=False) for each in repair.illegal.items())
    row.planned, row.before_replay = stage.stored, stage.before_replay
    row.rules_version, row.entrants = stage.versions[-1], len(stage.seats)
    row.generation += 1
    row.save()


def store_disqualifications(league: League, disqualified: Mapping[int, tuple[int, str]]) -> None:
    """For each entry that is out of the league: the number of the stage that put it out, and the reason."""
    league.entries.disqualified().exclude(pk__in=disqualified).update(
        disqualified_in=None, disqualified_for=""
    )
    stored = dict(league.entries.disqualified().values_list("pk", "disqualified_in"))
    for entry, (number, reason) in disqualified.items():
        if stored.get(entry) != number:
            league.entries.filter(pk=entry).update(disqualified_in=number, disqualified_for=reason)
