"""Storing what a stage comes to, and the league's overall table. Call these holding the league's lock."""

import json
from collections.abc import Sequence
from dataclasses import asdict, fields
from typing import Any

from engine.proof.fingerprints import fingerprint_record
from engine.season import state
from engine.season.play import Ending
from engine.stages import OverallRow
from engine.values import Json
from leagues.audit.services import record
from leagues.database import insert_rows
from leagues.matches.models import Rating, Verdict, current_ids
from leagues.players.actors import Actor
from leagues.seasons.models import League, OverallStanding, Stage, Standing, UseCount


def begin_generation(stage: Stage) -> None:
    stage.generation += 1
    stage.save()
    stage.generations.create(
        number=stage.generation, rules_version=stage.game.version, entrants=stage.entrants
    )


def store_ending(row: Stage, stage: state.Stage, ending: Ending) -> None:
    """Store what the finished `stage` has come to, in place of whatever it came to before."""
    place_ids, match_ids, day = dict(row.places.values_list("entry", "pk")), current_ids(row), stage.matchday
    row.standings.all().delete()
    lines = [
        (row.pk, n, place_ids[entry], _json(line)) for n, (entry, line) in enumerate(stage.table.items(), 1)
    ]
    insert_rows(Standing, ["stage_id", "position", "place_id", "row"], lines)

    row.verdicts.all().delete()
    verdicts = ((match_ids[n], row.pk, won and place_ids[won], *rest) for n, won, *rest in ending.verdicts())
    insert_rows(Verdict, ["match_id", "stage_id", "winner_id", "counts", "reason"], verdicts)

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
    row.statistics = None
    row.save()
    Rating.start(row)


def record_fingerprint(league: League, stage: state.Stage, actor: Actor, fingerprint: Json) -> None:
    """The fingerprint is worked out beforehand, since it reads every match."""
    record(league.trail_id, actor, "stage.fingerprinted", **fingerprint_record(stage, fingerprint))


def store_overall(league: League, table: Sequence[OverallRow[int]], champions: list[Json]) -> None:
    league.overall_standings.all().delete()
    lines = [(league.pk, position, row.entry, _json(row)) for position, row in enumerate(table, start=1)]
    insert_rows(OverallStanding, ["league_id", "position", "entry_id", "row"], lines)
    league.champions = champions
    league.save(update_fields=["champions"])


def _json(row: Any) -> str:
    """Not `asdict`, whose deep copy costs more than the rest of a large table."""
    return json.dumps({field.name: getattr(row, field.name) for field in fields(row)})
