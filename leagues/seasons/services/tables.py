"""Storing what a stage's matches come to: its table, use counts and ratings, and the league's own table.

`leagues.matches` decides when. Call these holding the league's lock.
"""

import json
from collections.abc import Collection, Mapping, Sequence
from dataclasses import asdict, fields
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone

from engine.season import state
from engine.season.play import Ending, champions, overall_table
from engine.stages import Form
from engine.values import Json
from leagues.database import insert_rows, update_rows
from leagues.seasons.models import League, OverallStanding, Stage, Standing, UseCount
from leagues.seasons.selectors.leagues import league_afresh
from leagues.seasons.selectors.season import load_season
from leagues.seasons.services.hill import store_hill


def store_planned(row: Stage, more: int) -> None:
    """That many more match ids have been handed out."""
    row.planned, row.error = row.planned + more, ""
    row.save(update_fields=["planned", "error"])


def store_error(seen: Stage, error: str) -> None:
    """Why the stage could not move on, unless it has since. This needs no lock."""
    Stage.objects.filter(pk=seen.pk, state=Stage.State.PLAYING, planned=seen.planned).update(error=error)


def store_table(row: Stage, stage: state.Stage, ending: Ending, counted: Collection[int]) -> None:
    """Store the stage's standings and the use counts of the `counted` matchdays, in place of any it had."""
    place_ids = dict(row.places.values_list("entry", "pk"))
    row.standings.all().delete()
    forms = ending.forms or [Form("", None)] * len(stage.seats)
    lines = [
        (row.pk, position, place_ids[entry], _json(line), *forms[line.entrant])
        for position, (entry, line) in enumerate(stage.table.items(), start=1)
    ]
    insert_rows(Standing, ["stage_id", "position", "place_id", "row", "form", "movement"], lines)

    UseCount.objects.filter(place__stage=row, matchday__in=counted).delete()
    counts = [
        (place_ids[entry], place.matchday, tally.label, tally.firings, tally.matches)
        for entry, places in stage.places.items()
        for place in places
        if place.matchday in counted
        for tally in place.tallies
    ]
    insert_rows(UseCount, ["place_id", "matchday", "label", "firings", "matches"], counts)

    row.places.filter(disqualified=True).update(disqualified=False)
    row.places.filter(entry__in=stage.disqualified).update(disqualified=True)
    row.state, row.matchday, row.tie_breaks = stage.state, stage.matchday, stage.tie_breaks
    row.settled, row.standing = stage.stored, stage.standing
    row.dice = stage.today.dice  # None if it has moved on to a matchday that has yet to open.
    row.passes = [asdict(each) for each in ending.conclusion.passes]
    row.statistics, row.error = None, ""
    if stage.state == Stage.State.FINISHED:
        row.total, row.last_matchday = stage.standing, stage.matchday
        row.finished_at = row.finished_at or timezone.now()
    row.save()
    if row.plan.repeat:
        store_hill(row)


def store_ratings(seen: Stage, ratings: Sequence[float], statistics: list[Json]) -> bool:
    """Returns False, having stored nothing, if the stage has moved on or been rated since it was `seen`."""
    if not unrated(seen).update(statistics=statistics):
        return False
    rows = seen.standings.values_list("pk", "row")
    rated = ((pk, None if row["disqualified"] else ratings[row["entrant"]]) for pk, row in rows)
    update_rows(Standing, ["rating"], rated)
    return True


def unrated(seen: Stage) -> QuerySet[Stage]:
    """The stage's row, if it has no ratings and is otherwise as it was `seen`."""
    same = {"generation": seen.generation, "matchday": seen.matchday, "state": seen.state}
    return Stage.objects.filter(pk=seen.pk, statistics__isnull=True, **same)


def store_overall(league: League) -> None:
    """Store the table over the stages that are stored as finished, and any champions."""
    stored = league_afresh(league.pk)
    season = load_season(stored, stored.entries.disqualified(), tables=stored.overall_stages)
    table = overall_table(season)
    league.overall_standings.all().delete()
    lines = [(league.pk, position, row.entry, _json(row)) for position, row in enumerate(table, start=1)]
    insert_rows(OverallStanding, ["league_id", "position", "entry_id", "row"], lines)
    crowned = league.entries.filter(pk__in=champions(season, table)).order_by("pk")
    league.champions = [entry.as_champion() for entry in crowned]
    league.save(update_fields=["champions"])


def _json(row: Any) -> str:
    """Not `asdict`, whose deep copy costs more than the rest of a large table."""
    return json.dumps({field.name: getattr(row, field.name) for field in fields(row)})


def store_disqualifications(league: League, disqualified: Mapping[int, tuple[int, str]]) -> None:
    """For each entry that is out of the league: the number of the stage that put it out, and the reason."""
    league.entries.disqualified().exclude(pk__in=disqualified).update(
        disqualified_in=None, disqualified_for=""
    )
    stored = dict(league.entries.disqualified().values_list("pk", "disqualified_in"))
    for entry, (number, reason) in disqualified.items():
        if stored.get(entry) != number:
            league.entries.filter(pk=entry).update(disqualified_in=number, disqualified_for=reason)
