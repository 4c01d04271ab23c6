"""A league's bundle: its trail, and everything public that the database says follows from it.

Nothing here is worked out again. It is the stored rows, so that `flipflop verify` can hold them to the trail.
"""

from collections.abc import Iterator
from typing import IO, Any

import numpy as np
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from engine.proof.writing import (
    FORMAT,
    FORMAT_VERSION,
    REPEAT_FORMAT,
    ROWS_AT_ONCE,
    Rows,
    exact,
    match_rows,
    signed,
)
from engine.values import Json
from leagues.audit.selectors import present_head, signer
from leagues.audit.services import as_recorded
from leagues.database import snapshot
from leagues.errors import Conflict
from leagues.long_requests import Lane
from leagues.matches.models import Match, first_match_id
from leagues.matches.models.matches import IDS_PER_STAGE
from leagues.seasons.models import FormerSheet, League, Place, Stage, Submission, UseCount, Void
from leagues.seasons.selectors.leagues import league_afresh, stage_afresh, trail_of, wait_if_large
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
    wait_if_large(league, Lane.READS)
    with snapshot():
        league = league_afresh(league.pk)
        for piece in signed(content_of(league), signer()):
            file.write(piece)


def write_repeat_bundle(stage: Stage, file: IO[bytes]) -> None:
    wait_if_large(stage.league, Lane.READS)
    with snapshot():
        for piece in signed(content_of_repeat(stage_afresh(stage)), signer()):
            file.write(piece)


def content_of_repeat(stage: Stage) -> Json:
    """Return one repeat with the trail from its opening to its last fingerprint. Hold a snapshot."""
    if not (stage.plan.repeat and stage.finished_at):
        message = _("Only a hill's finished repeat has a bundle of its own. The league's is at its bundle/.")
        raise Conflict("not_a_finished_repeat", message)
    league, trail = stage.league, trail_of(stage.league).order_by("number")
    own = trail.filter(details__stage=stage.number).values_list("number", flat=True)
    # A void or a removal leaves sheets that were sent before its last opening.
    sent = stage.submissions.order_by("record_number").values_list("record_number", flat=True)
    first = min([*own.filter(action="stage.opened").reverse()[:1], *sent[:1]], default=1)
    last = own.filter(action="stage.fingerprinted").last() or league.trail.length
    records = [each.content() | {"hash": each.hash} for each in trail.filter(number__range=(first, last))]
    played = Submission.objects.filter(pk__in=stage.places.exclude(seed=None).values("submission"))
    sheets = played.order_by("pk").values_list("receipt", "stage__number", "salt", "sheet")
    return {
        "format": REPEAT_FORMAT,
        "format_version": FORMAT_VERSION,
        "head": signer().head(league=league.slug, length=last, hash=records[-1]["hash"]),
        "game": league.game,
        "trail": records,
        "sheets": [dict(zip(("receipt", "stage", "salt", "sheet"), row, strict=True)) for row in sheets],
        "stages": iter([league.masks.originals_in(_stage(stage, {"name"}))]),
    }


def content_of(league: League) -> Json:
    """Return the bundle without its signature, read as it is used. Use it within one snapshot."""
    records = trail_of(league).order_by("number")
    played = Submission.objects.filter(entry__league=league).revealed()
    league_keys, stage_keys = _known_to_the_trail(league)
    overall = league.overall_standings.order_by("position").values_list("entry", "row")
    stored = {
        "format": FORMAT,
        "format_version": FORMAT_VERSION,
        "head": present_head(league.slug, league.trail_id),
        "league": _known(recorded_settings(league), league_keys)
        | {"cancelled_for": league.cancelled_for if league.cancelled_at else None},
        "trail": (record.content() | {"hash": record.hash} for record in records.iterator()),
        "entries": (
            {"entry": entry.pk, "withdrawn": entry.withdrawn_at is not None}
            | settings_of(entry, ["name", "status", "rejected_for"])
            | (settings_of(entry, ["disqualified_in", "disqualified_for"]) if entry.is_disqualified else {})
            | ({"suspended": True} if entry.suspended else {})
            | ({"brought": entry.brought} if entry.brought else {})
            for entry in league.entries.order_by("pk").iterator()
        ),
        "sheets": played.order_by("pk").values("receipt", "salt", "sheet").iterator(),
        "stages": (_stage(stage, stage_keys) for stage in league.stages.all()),
        "overall": (exact(row) | {"entry": entry} for entry, row in overall.iterator()),
        "champions": [{"entry": each["id"], "name": each["name"]} for each in league.champions],
    }
    return dict(league.masks.originals_in(stored))


def _known_to_the_trail(league: League) -> tuple[set[str], set[str]]:
    """Return the names of the league's settings and its stages'. A newer one is known once it is set."""
    actions = ("league.created", "league.changed", "stage.changed", "stage.added")
    of_league, of_stages = set[str](), set[str]()
    for action, details in trail_of(league).filter(action__in=actions).values_list("action", "details"):
        if action == "league.created":
            of_league.update(details)
            of_stages.update(*details.get("stages", ()))
        else:
            known = of_league if action == "league.changed" else of_stages
            known.update(details.get("changes", ()), details.get("settings", ()))
    return of_league, of_stages


def _known(settings: Json, names: set[str]) -> Json:
    return {key: value for key, value in settings.items() if key in names}


def _stage(stage: Stage, known: set[str]) -> Json:
    first = first_match_id(stage.pk)
    places = stage.places.exclude(matchday=None).order_by("entry").values(*_PLACE_KEYS, "submission__receipt")
    verdicts = stage.verdicts.order_by("match_id").values_list("match", "winner__entry", "counts", "reason")
    standings = stage.standings.order_by("position").values_list("place__entry", "row")
    return {
        **_known(as_recorded(settings_of(stage, STAGE_COLUMNS)), known),
        "plan_settings": stage.frozen_plan or stage.plan_settings,
        **settings_of(stage, ["number", "state", "rules", "rules_version", "entrants", "before_replay"]),
        **settings_of(stage, ["passes", "tie_breaks"]),
        **({"dice": stage.dice} if stage.dice else {}),
        "rules_versions": list(stage.generations.values_list("rules_version", flat=True)),
        "lineup": (
            {key: place[key] for key in _PLACE_KEYS} | {"receipt": place["submission__receipt"]}
            for place in places.iterator()
        ),
        "absences": iter(_absences(stage, stage.last_locked)),
        "rulings": stage.rulings.values("kind", "details", "reason").iterator(),
        # Batches are stored in any order, so a matchday's matches wait until it has them all.
        "matches": Rows(_matches(stage)),
        "matches_standing": stage.standing,
        "verdicts": (
            {"match": match - first + 1, "winner": winner, "counts": counts, "reason": reason}
            for match, winner, counts, reason in verdicts.iterator()
        ),
        "use_counts": iter(_use_counts(stage, stage.last_played)),
        "standings": (exact(row) | {"entry": entry} for entry, row in standings.iterator()),
        **({"voids": map(_void, stage.voided)} if stage.times_voided else {}),
        **(_matchdays(stage) if stage.has_matchdays else {}),
    }


def _matchdays(stage: Stage) -> Json:
    form = stage.standings.order_by("position").values("movement", entry=F("place__entry"), results=F("form"))
    return settings_of(stage, ["matchday", "missed"]) | {
        "form": iter(form),
        "matchdays": (
            {
                "number": number,
                "dice": dice,
                "lineup": _sheets(
                    stage.places.filter(matchday=number),
                    FormerSheet.objects.filter(place__stage=stage, matchday=number, void=None),
                ),
                "absences": _absences(stage, number),
                "use_counts": _use_counts(stage, number),
            }
            for number, dice in stage.matchdays.values_list("number", "dice")
        ),
    }


def _void(void: Void) -> Json:
    keys = ("matchday", "reason", "generation", "stored", "rules", "plan_settings", "dice")
    return settings_of(void, keys) | {"lineup": _sheets(Place.objects.none(), void.sheets.all())}


def _sheets(places: QuerySet[Place], former: QuerySet[FormerSheet]) -> list[Json]:
    columns = ("name", "carried_over", "sheet")
    rows = [
        *places.values("entry", *columns, receipt=F("submission__receipt")),
        *former.values(*columns, entry=F("place__entry"), receipt=F("submission__receipt")),
    ]
    return sorted(map(dict, rows), key=lambda row: row["entry"])


def _absences(stage: Stage, matchday: int) -> list[Any]:
    return list(
        stage.absences.filter(matchday=matchday).order_by("entry", "reason").values("entry", "reason")
    )


def _use_counts(stage: Stage, matchday: int) -> list[Json]:
    counts = UseCount.objects.filter(place__stage=stage, matchday=matchday)
    # Sorted here, since the order of text in a database depends on its locale.
    rows = sorted(counts.values_list("place__entry", "label", "firings", "matches"))
    return [dict(zip(("entry", "label", "firings", "matches"), row, strict=True)) for row in rows]


def _matches(stage: Stage) -> Iterator[list[Any]]:
    entries = dict(stage.places.values_list("pk", "entry"))
    limit = stage.settled if stage.state == Stage.State.PLAYING else IDS_PER_STAGE
    matches = Match.objects.filter(stage=stage, pk__lt=first_match_id(stage.pk) + limit).order_by("pk")
    start = first_match_id(stage.pk)
    while rows := list(matches.filter(pk__gte=start).values_list(*_MATCH_FIELDS)[:ROWS_AT_ONCE]):
        table = np.array(rows, np.int64)
        places, where = np.unique(table[:, 5:7], return_inverse=True)
        table[:, 5:7] = np.array([entries.get(place, 0) for place in places.tolist()])[where].reshape(-1, 2)
        yield match_rows(table[:, 1:])
        start = rows[-1][0] + 1
