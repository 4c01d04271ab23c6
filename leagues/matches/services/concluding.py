"""Storing what a stage comes to, and the league's overall table. Call these holding the league's lock."""

import json
from collections import defaultdict
from dataclasses import asdict, fields
from typing import Any

from django.utils import timezone

from engine.game import Json, Tally
from engine.playing import Ending
from engine.stages.recorded_rulings import disqualified
from leagues import broker
from leagues.audit.services import record
from leagues.bulk import insert_rows
from leagues.matches.models import Verdict, current_ids
from leagues.matches.overall import champions_among, overall_rows
from leagues.players.actors import Actor
from leagues.seasons.models import League, OverallStanding, Place, Stage, Standing, UseCount


def begin_generation(stage: Stage) -> None:
    stage.generation += 1
    stage.save()
    stage.generations.create(
        number=stage.generation, rules_version=stage.game.version, entrants=stage.entrants
    )


def store_ending(stage: Stage, ending: Ending[Place]) -> None:
    """Replace whatever the stage came to before."""
    conclusion, places, ids = ending.conclusion, ending.lineup.places, current_ids(stage)
    stage.standings.all().delete()
    rows = [
        (stage.pk, n, places[row.entrant].pk, _json(row)) for n, row in enumerate(conclusion.rows, start=1)
    ]
    insert_rows(Standing, ["stage_id", "position", "place_id", "row"], rows)

    stage.verdicts.all().delete()
    verdicts = (
        (ids[row], stage.pk, won and won.pk, counts, why) for row, won, counts, why in ending.verdicts()
    )
    insert_rows(Verdict, ["match_id", "stage_id", "winner_id", "counts", "reason"], verdicts)

    _store_use_counts(stage, ending)
    stage.places.filter(disqualified=True).update(disqualified=False)
    stage.places.filter(entry__in=disqualified(ending.recorded_rulings)).update(disqualified=True)
    stage.total, stage.tie_breaks = int(conclusion.stands.sum()), ending.tie_breaks
    stage.passes = [asdict(each) for each in conclusion.passes]
    stage.statistics, stage.woken_at = None, timezone.now()
    stage.save()
    broker.wake(broker.RATE_STAGE, [stage.pk])


def _store_use_counts(stage: Stage, ending: Ending[Place]) -> None:
    stored, before = UseCount.objects.filter(place__stage=stage), defaultdict(list)
    columns = ("place__entry", "label", "firings", "matches")
    for entry, label, firings, matches in stored.order_by("pk").values_list(*columns):
        before[entry].append(Tally(label, firings, matches))
    stored.delete()
    place_ids = dict(stage.places.values_list("entry", "pk"))
    rows = [
        (place_ids[entry], tally.label, tally.firings, tally.matches)
        for entry, tallies in ending.use_counts(before).items()
        for tally in tallies
    ]
    insert_rows(UseCount, ["place_id", "label", "firings", "matches"], rows)


def record_fingerprint(stage: Stage, actor: Actor, fingerprint: Json) -> None:
    """The fingerprint is worked out beforehand, since it reads every match."""
    record(
        stage.league.trail_id,
        actor,
        "stage.fingerprinted",
        stage=stage.number,
        generation=stage.generation,
        **fingerprint,
    )


def store_overall(league: League) -> None:
    """The league's stages must be up to date."""
    rows = overall_rows(league, set(league.entries.disqualified().values_list("pk", flat=True)))
    league.overall_standings.all().delete()
    lines = [(league.pk, position, row.entry, _json(row)) for position, row in enumerate(rows, start=1)]
    insert_rows(OverallStanding, ["league_id", "position", "entry_id", "row"], lines)
    league.champions = champions_among(league, rows)
    league.save(update_fields=["champions"])


def _json(row: Any) -> str:
    """Not `asdict`, whose deep copy costs more than the rest of a large table."""
    return json.dumps({field.name: getattr(row, field.name) for field in fields(row)})
