"""A league's bundle: its trail, and everything public that the database says follows from it.

Nothing here is worked out again. It is the stored rows, so that `flipflop verify` can hold them to the trail.
"""

from collections.abc import Iterator
from typing import IO, Any

import numpy as np

from engine.proof.writing import FORMAT, FORMAT_VERSION, ROWS_AT_ONCE, Rows, exact, match_rows, signed
from engine.values import Json
from leagues.audit.selectors import present_head, signer
from leagues.audit.services import as_recorded
from leagues.database import snapshot
from leagues.matches.models import Match, first_match_id
from leagues.seasons.models import League, Place, Stage, Submission, UseCount
from leagues.seasons.selectors.leagues import trail_of
from leagues.seasons.services.leagues import recorded_settings
from leagues.seasons.settings import STAGE_COLUMNS, settings_of

_PLACE_KEYS = (
    "entry",
    "name",
    "seed",
    "group",
    "origin",
    "shared_owner",
    "disqualified",
    "carried_over",
    "sheet",
)
_MATCH_FIELDS = ("id", "generation", "group", "round", "slot", "a", "b", "score_a", "score_b", "length")


def write_bundle(league: League, file: IO[bytes]) -> None:
    """Open to whoever sees the league. Give a file, not a socket: a slow reader would hold the snapshot."""
    with snapshot():
        league = League.objects.prefetch_related("stages").get(pk=league.pk)
        for piece in signed(content_of(league), signer()):
            file.write(piece)


def content_of(league: League) -> Json:
    """Return the bundle without its signature, read as it is used. Use it within one snapshot."""
    records = trail_of(league).order_by("number")
    played = Submission.objects.filter(pk__in=Place.objects.filter(stage__league=league).values("submission"))
    overall = league.overall_standings.order_by("position").values_list("entry", "row")
    return {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "head": present_head(league.slug, league.trail_id),
        "league": _known_to_the_trail(recorded_settings(league), league)
        | {"cancelled_for": league.cancelled_for if league.cancelled_at else None},
        "trail": (record.content() | {"hash": record.hash} for record in records.iterator()),
        "entries": (
            {"entry": entry.pk, "withdrawn": entry.withdrawn_at is not None}
            | settings_of(entry, ["name", "status", "rejected_for"])
            | (settings_of(entry, ["disqualified_in", "disqualified_for"]) if entry.is_disqualified else {})
            for entry in league.entries.order_by("pk").iterator()
        ),
        "sheets": played.order_by("pk").values("receipt", "salt", "sheet").iterator(),
        "stages": map(_stage, league.stages.all()),
        "overall": (exact(row) | {"entry": entry} for entry, row in overall.iterator()),
        "champions": [{"entry": each["id"], "name": each["name"]} for each in league.champions],
    }


def _known_to_the_trail(settings: Json, league: League, stage: int | None = None) -> Json:
    """Leave out the settings that are newer than the league, and that it has never changed."""
    trail = trail_of(league).values_list("details", flat=True)
    founded = trail.filter(action="league.created").first() or {}
    if stage is None:
        changes = trail.filter(action="league.changed")
    else:
        founded = next(iter(founded.get("stages", [])), {})
        changes = trail.filter(action="stage.changed", details__stage=stage)
    if not founded or founded.keys() >= settings.keys():
        return settings
    known = {*founded, *(key for details in changes for key in details["changes"])}
    return {key: value for key, value in settings.items() if key in known}


def _stage(stage: Stage) -> Json:
    finished, first = stage.state == Stage.State.FINISHED, first_match_id(stage.pk)
    places = stage.places.order_by("entry").values(*_PLACE_KEYS, "submission__receipt")
    verdicts = stage.verdicts.order_by("match_id").values_list("match", "winner__entry", "counts", "reason")
    standings = stage.standings.order_by("position").values_list("place__entry", "row")
    return {
        **_known_to_the_trail(as_recorded(settings_of(stage, STAGE_COLUMNS)), stage.league, stage.number),
        "plan_settings": stage.frozen_plan or stage.plan_settings,
        **settings_of(stage, ["number", "state", "rules", "rules_version", "entrants", "before_replay"]),
        **settings_of(stage, ["passes", "tie_breaks"]),
        **({"dice": stage.dice} if stage.dice else {}),
        "rules_versions": list(stage.generations.values_list("rules_version", flat=True)),
        "lineup": (
            {key: place[key] for key in _PLACE_KEYS} | {"receipt": place["submission__receipt"]}
            for place in places.iterator()
        ),
        "absences": stage.absences.order_by("entry", "reason").values("entry", "reason").iterator(),
        "rulings": stage.rulings.values("kind", "details", "reason").iterator(),
        # Batches are stored in any order, so a stage's matches wait until it has them all.
        "matches": Rows(_matches(stage) if finished else ()),
        "matches_standing": stage.total if finished else 0,
        "verdicts": (
            {"match": match - first + 1, "winner": winner, "counts": counts, "reason": reason}
            for match, winner, counts, reason in verdicts.iterator()
        ),
        "use_counts": _use_counts(stage),
        "standings": (exact(row) | {"entry": entry} for entry, row in standings.iterator()),
    }


def _use_counts(stage: Stage) -> Iterator[Json]:
    counts = UseCount.objects.filter(place__stage=stage)
    # Sorted here, since the order of text in a database depends on its locale.
    for row in sorted(counts.values_list("place__entry", "label", "firings", "matches")):
        yield dict(zip(("entry", "label", "firings", "matches"), row, strict=True))


def _matches(stage: Stage) -> Iterator[list[Any]]:
    entries = dict(stage.places.values_list("pk", "entry"))
    matches = Match.objects.filter(stage=stage, pk__lt=first_match_id(stage.pk + 1)).order_by("pk")
    start = first_match_id(stage.pk)
    while rows := list(matches.filter(pk__gte=start).values_list(*_MATCH_FIELDS)[:ROWS_AT_ONCE]):
        table = np.array(rows, np.int64)
        places, where = np.unique(table[:, 5:7], return_inverse=True)
        table[:, 5:7] = np.array([entries.get(place, 0) for place in places.tolist()])[where].reshape(-1, 2)
        yield match_rows(table[:, 1:])
        start = rows[-1][0] + 1
