"""What a stage came to (standings, verdicts and use counts) against its stored matches and rulings."""

import json
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import asdict
from itertools import zip_longest
from typing import Any

import numpy as np

from engine.game import Json
from engine.stages import Conclusion, Field, Rulings, conclude
from engine.stages.docket import rulings_for
from leagues.matches.models import SUPERSEDED, current_ids, first_match_id
from leagues.matches.selectors.rulings import docket_of
from leagues.matches.store import read_matches
from leagues.proof.checks.findings import Chunk, finding
from leagues.proof.models import Check
from leagues.seasons.models import Place, Stage, UseCount
from leagues.seasons.selectors.history import lineup_of


def check_standings(check: Check) -> Chunk:
    stage = check.stage
    places = list(lineup_of(stage).defer("sheet"))
    place_ids = [place.pk for place in places]
    field = Field(len(places), [place.stable for place in places], [place.origin for place in places])
    rulings = rulings_for(docket_of(stage), [place.entry_id for place in places])
    conclusion = conclude(stage.plan, field, read_matches(stage, np.array(place_ids)), rulings)
    return Chunk.whole(
        [
            *_rows(stage, places, conclusion),
            *_verdicts(stage, place_ids, conclusion),
            *_summary(stage, places, rulings, conclusion),
        ]
    )


def _rows(stage: Stage, places: Sequence[Place], conclusion: Conclusion) -> Iterator[Json]:
    rows = stage.standings.order_by("position").values_list("place__entry", "row")
    stored = [row | {"entry": entry} for entry, row in rows]
    expected = _as_stored([asdict(row) | {"entry": places[row.entrant].entry_id} for row in conclusion.rows])
    pairs: Iterator[tuple[Json, Json]] = zip_longest(stored, expected, fillvalue={})
    for position, (now, due) in enumerate(pairs, start=1):
        if keys := [key for key in due or now if now.get(key) != due.get(key)]:
            yield finding(
                "standing_differs",
                position=position,
                stored={key: now.get(key) for key in keys},
                expected={key: due.get(key) for key in keys},
            )


def _verdicts(stage: Stage, place_ids: Sequence[int], conclusion: Conclusion) -> Iterator[Json]:
    ids = current_ids(stage)
    expected = {ids[row]: [SUPERSEDED, False, None] for row in np.flatnonzero(~conclusion.stands).tolist()}
    for row, verdict in conclusion.verdicts.items():
        winner = None if verdict.winner is None else place_ids[verdict.winner]
        expected[ids[row]] = [verdict.reason.value, verdict.counts, winner]
    stored = {pk: rest for pk, *rest in stage.verdicts.values_list("match", "reason", "counts", "winner")}
    for match in sorted(stored.keys() | expected.keys()):
        if (now := stored.get(match)) != (due := expected.get(match)):
            yield finding("verdict_differs", match=match, stored=now, expected=due)


def _summary(stage: Stage, places: Sequence[Place], rulings: Rulings, ending: Conclusion) -> Iterator[Json]:
    for what, now, due in [
        ("total", stage.total, int(ending.stands.sum())),
        ("byes", stage.passes, _as_stored([asdict(each) for each in ending.passes])),
        ("tie_breaks", stage.tie_breaks, _as_stored(rulings.tie_breaks)),
        (
            "disqualified",
            [place.entry_id for place in places if place.disqualified],
            [places[index].entry_id for index in sorted(rulings.disqualified)],
        ),
    ]:
        if now != due:
            yield finding("summary_differs", what=what, stored=now, expected=due)


def _as_stored(value: object) -> Any:
    return json.loads(json.dumps(value))


def check_use_counts(check: Check) -> Chunk:
    """A count is the highest that any generation gave, so it lies between two bounds.

    It is at least that of the first generation and of the present one, and at most that of every match ever
    played. The bounds are equal until a ruling supersedes a match.
    """
    stage, game, rules = check.stage, check.stage.game, check.stage.rules_in_force()
    places = list(stage.places.order_by("pk"))
    sheets = [game.load_sheet(place.sheet) for place in places]
    unreplayed = copy(stage)
    unreplayed.superseded = 0
    played = read_matches(unreplayed, np.array([place.pk for place in places]))

    def counts(rows: Any) -> dict[tuple[int, str], list[int]]:
        tallies = game.referee_tally(sheets, played.pairs.sides[rows], played.lengths[rows], rules)
        return {
            (place.pk, tally.label): [tally.firings, tally.matches]
            for place, skills in zip(places, tallies, strict=True)
            for tally in skills
        }

    most = at_first = at_present = counts(slice(None))
    if stage.generation > 1:
        first_id = first_match_id(stage.pk)
        stands = np.arange(len(played)) >= stage.superseded
        fallen = stage.verdicts.filter(reason=SUPERSEDED).values_list("match", flat=True)
        stands[[match - first_id for match in fallen]] = False
        original = stage.matches.filter(pk__range=(first_id, first_id + len(played)), generation=1).count()
        at_first, at_present = counts(slice(original)), counts(stands)

    rows = UseCount.objects.filter(place__stage=stage).values_list("place", "label", "firings", "matches")
    stored = {(place, label): [firings, matches] for place, label, firings, matches in rows}
    by_id, found = {place.pk: place for place in places}, []
    for key in most | stored:
        least = (
            [max(both) for both in zip(at_first[key], at_present[key], strict=True)] if key in most else []
        )
        now = stored.get(key)
        if not (now and least and all(a <= b <= c for a, b, c in zip(least, now, most[key], strict=True))):
            place = by_id[key[0]]
            found.append(
                finding(
                    "use_count_differs",
                    entry=place.entry_id,
                    name=place.name,
                    label=key[1],
                    stored=_named(now),
                    expected={"least": _named(least), "most": _named(most.get(key))},
                )
            )
    return Chunk.whole(found)


def _named(count: list[int] | None) -> Json | None:
    return {"firings": count[0], "matches": count[1]} if count else None
