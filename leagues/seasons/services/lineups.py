"""Storing who plays a stage with which sheet: at a lock, after a ruling, and when a lock is voided.

`leagues.matches` decides when. Call these holding the league's lock.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

from django.conf import settings
from django.db.models import BigIntegerField, F, QuerySet, Value
from django.db.models.functions import Cast
from django.utils import timezone, translation

from engine.season import dice, state
from engine.season.lineup import Unseal, lock_record, sheet_to_play
from engine.season.repairs import Repair
from engine.stages import Format
from engine.text.remarks import InputError
from engine.values import Json
from leagues.audit.services import record
from leagues.database import insert_rows, insert_selected, update_rows
from leagues.players.actors import Actor
from leagues.seasons.models import (
    Absence,
    DiceSecret,
    FormerSheet,
    League,
    Place,
    Stage,
    Submission,
    UseCount,
)

_SEAT = state.Seat._fields


def store_lock(row: Stage, season: state.Season, unseal: Unseal, actor: Actor) -> None:
    """Store the matchday's lineup and reveal its dice. The first also freezes the rules and the plan."""
    stage, now = season.stage(row.number), timezone.now()
    if season.carried_in != row.league.carried_in:
        row.league.carried_in = season.carried_in
        row.league.save(update_fields=["carried_in"])
        record(row.league.trail_id, actor, "league.carried_in", **season.carried_in)
    lineup = stage.lineup(stage.matchday)
    carried = Place.objects.filter(stage__in=[row.before] if row.hill_before else row.league.recent_stages)
    earlier = Submission.objects.filter(pk__in=carried.values("submission"))
    submissions = dict(_receipts(row.sealed).union(_receipts(earlier)))
    if stage.matchday > 1:
        _keep_sheets(row.places.filter(entry__in=list(lineup)))
    _store_places(row, stage, lineup, submissions)
    Absence.objects.bulk_create(_absences(row, season, unseal))
    row.doubts.all().delete()
    if stage.matchday == 1:
        row.weight = row.weight_at_lock()
        row.locked_at, row.generation = now, row.generation + 1
        row.rules, row.rules_version = stage.rules, stage.versions[-1]
        row.frozen_plan = stage.settings["plan_settings"]
        row.last_matchday = stage.plan.matchdays(len(stage.seats))
    row.state, row.hold, row.challenged_at = Stage.State.PLAYING, "", None
    _count_field(row, stage)
    revealed = _reveal_dice(row, (place.receipt for place in lineup.values()))
    row.save()
    times = {"opened_at": row.opened_at, "deadline": row.deadline, "locked_at": now}
    row.matchdays.create(number=row.matchday, dice=row.dice, **times)
    record(row.league.trail_id, actor, "stage.locked", **lock_record(stage), **revealed)


def _reveal_dice(stage: Stage, receipts: Iterable[str]) -> Json:
    """Set `stage.dice` without saving, and return what the trail's record gains."""
    if stage.dice is None:
        return {}
    stated = stage.dice["stated_seed"]
    secret = None if stated else DiceSecret.objects.get(stage=stage).value
    stage.dice = dice.at_lock(secret, stated, stage.number, receipts, stage.matchday)
    return {"dice": stage.dice}


def _receipts(submissions: QuerySet[Submission]) -> QuerySet[Any, Any]:
    return submissions.values_list("receipt", "pk")


def _count_field(row: Stage, stage: state.Stage) -> None:
    field, plan = stage.entrants, stage.plan
    row.entrants, row.missed, row.total = field.size, stage.missed, plan.total(field.opening_size)
    if plan.format is Format.SWISS:  # It pairs only those who are there.
        rounds = range(1, plan.swiss_rounds(field.opening_size) + 1)
        last = field.through or rounds.stop
        row.total = sum((field.size - len(field.absent_in(min(round, last)))) // 2 for round in rounds)


def _keep_sheets(places: QuerySet[Place], void_id: int | None = None) -> None:
    """Copy what the places hold, so that their matches replay when they hold another sheet."""
    held = places.exclude(matchday=None).annotate(void=Cast(Value(void_id), BigIntegerField())).order_by("pk")
    columns = FormerSheet.COLUMNS
    insert_selected(FormerSheet, ["void_id", "place_id", *columns], held.values_list("void", "pk", *columns))


def _store_places(
    row: Stage, stage: state.Stage, places: Mapping[int, state.Place], submissions: Mapping[str, int]
) -> None:
    """Give those entries those places, and everyone their seats. `submissions` has the ids by receipt."""
    stored = {entry: (pk, seat) for entry, pk, *seat in row.places.values_list("entry", "pk", *_SEAT)}
    moved = [
        entry
        for entry, (_pk, seat) in stored.items()
        if (tuple(seat) != stage.seats[entry] if entry in stage.seats else seat[0] is not None)
    ]
    row.places.filter(entry__in=moved).update(seed=None)  # First, so that no seed is ever held twice.
    update_rows(Place, _SEAT, ((stored[e][0], *stage.seats[e]) for e in moved if e in stage.seats))

    new, changed = [], []
    for entry, place in places.items():
        seat, at_lock = stage.seats[entry], None
        if entry in stage.origins_at_lock:
            at_lock = {
                "seed": seat.seed,
                "origin": seat.origin,
                "came_through": entry not in stage.latecomers,
            }
        held = (
            *(place.name, submissions[place.receipt], place.carried_over),
            *(json.dumps(place.sheet), place.matchday, json.dumps(place.earlier)),
        )
        then = at_lock and json.dumps(at_lock)
        if entry in stored:
            changed.append((stored[entry][0], *held, *([then] if stage.origins_at_lock else [])))
        else:
            new.append((row.pk, entry, *seat, *held, then, False))
    insert_rows(Place, ["stage_id", "entry_id", *_SEAT, *FormerSheet.COLUMNS, "at_lock", "disqualified"], new)
    update_rows(Place, [*FormerSheet.COLUMNS, *(["at_lock"] if stage.origins_at_lock else [])], changed)


def _absences(row: Stage, season: state.Season, unseal: Unseal) -> Iterator[Absence]:
    stage = season.stage(row.number)
    day, game, rules = stage.today, season.game_of(stage), season.rules_of(stage)
    histories = season.histories() if state.ILLEGAL_SHEET in day.absences.values() else {}
    for entry, reason in day.absences.items():
        if reason == state.ILLEGAL_SHEET:
            sent = unseal(entry) if entry in day.sent else None
            check = partial(sheet_to_play, game, sent, histories[entry], rules, season.growth)
            yield _illegal(row, entry, check, at_lock=True)
        else:
            yield Absence(stage=row, matchday=row.matchday, entry_id=entry, reason=reason)


def _illegal(row: Stage, entry: int, check: Callable[[], object], *, at_lock: bool) -> Absence:
    """`check` raises what is wrong with the sheet. It is asked in each language, for any later reader."""
    problems = {}
    for language, _name in settings.LANGUAGES:
        try:
            with translation.override(language):
                check()
        except InputError as error:
            problems[language] = [asdict(problem) for problem in error.problems]
    where = {"stage": row, "matchday": row.matchday, "entry_id": entry}
    return Absence(**where, reason=state.ILLEGAL_SHEET, problems=problems, at_lock=at_lock)


# Rulings and voids


def store_repair(row: Stage, repair: Repair) -> None:
    """Begin the stage's next generation, with the lineup that the repair has left it."""
    stage = repair.stage
    if repair.illegal is not None:
        held = set(row.places.exclude(matchday=None).values_list("entry", flat=True))
        _store_places(
            row, stage, {e: stage.places[e][-1] for e in stage.seats if e not in held}, _revealed(row)
        )
        row.absences.filter(at_lock=False).delete()
        Absence.objects.bulk_create(_illegal(row, *each, at_lock=False) for each in repair.illegal.items())
    row.planned, row.before_replay = stage.stored, stage.before_replay
    row.rules_version, row.entrants = stage.versions[-1], len(stage.seats)
    row.generation += 1
    row.save()


def _revealed(row: Stage) -> dict[str, int]:
    return dict(_receipts(Submission.objects.filter(entry__league=row.league_id).revealed()))


def store_earned(league: League, season: state.Season) -> None:
    """Bring what each sheet had earned in line with a whole season whose uses a ruling has changed."""
    places = {
        (stage.number, entry, place.matchday): [list(each) for each in place.earlier]
        for stage in season.stages
        for entry, own in stage.places.items()
        for place in own
    }
    held = Place.objects.filter(stage__in=league.recent_stages).exclude(matchday=None)
    former = FormerSheet.objects.filter(place__in=held, void=None)
    rows: Any
    for rows, path in ((held, ""), (former, "place__")):
        stored = rows.values_list("pk", "earlier", f"{path}stage__number", f"{path}entry", "matchday")
        changed = [(pk, json.dumps(new)) for pk, old, *key in stored if (new := places[*key]) != old]
        update_rows(rows.model, ["earlier"], changed)


def store_void(row: Stage, stage: state.Stage) -> None:
    """Put the stage's last lock on the record as voided, and leave its lineup as it was before."""
    void = stage.voids[-1]
    terms = {key: value for key, value in vars(void).items() if key != "places"}
    _keep_sheets(row.places.all(), row.voids.create(**terms, made_at=timezone.now()).pk)
    played = list(row.places.filter(matchday=void.matchday).values_list("entry", flat=True))
    restored = {entry: stage.places[entry][-1] for entry in played if entry in stage.places}
    _store_places(row, stage, restored, _revealed(row))
    unseated = row.places.filter(matchday=void.matchday)
    unseated.update(matchday=None, at_lock=None, disqualified=False)
    FormerSheet.objects.filter(place__stage=row, void=None, matchday=F("place__matchday")).delete()
    UseCount.objects.filter(place__stage=row, matchday=void.matchday).delete()
    row.absences.filter(matchday=void.matchday).delete()
    row.matchdays.filter(number=void.matchday).delete()

    row.doubts.all().delete()
    row.state, row.matchday, row.dice, row.finished_at = stage.state, stage.matchday, None, None
    row.times_voided, row.entrants, row.missed = row.times_voided + 1, len(stage.seats), stage.missed
    if stage.is_locked:
        row.last_matchday = stage.plan.matchdays(stage.entrants.opening_size)
        _count_field(row, stage)
    else:
        _unlock(row)
    row.save()


def _unlock(row: Stage) -> None:
    row.standings.all().delete()
    row.league.repeats.filter(stage=row).delete()
    row.locked_at = row.rules = row.frozen_plan = row.rules_version = row.statistics = None
    row.before_replay, row.total, row.standing, row.last_matchday = row.planned, 0, 0, 1
    row.tie_breaks, row.passes = [], []
    before = row.number - 1
    row.league.entries.filter(claimed_after__gt=before).update(claimed_after=before)
    for entry in row.league.entries.only("league", "guest_at_locks"):
        if len(entry.guest_at_locks) > before:
            entry.guest_at_locks = entry.guest_at_locks[:before]
            entry.save(update_fields=["guest_at_locks"])
