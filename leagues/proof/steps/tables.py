"""What a stage came to (standings, verdicts and fingerprint) against its stored matches and rulings."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import zip_longest
from typing import Any

import numpy as np

from engine.game import Json
from engine.proof.fingerprints import fingerprint
from engine.results import Results
from engine.seeds import pairing_seeds
from engine.stages import Conclusion, Field, Rulings, conclude
from engine.stages.recorded_rulings import rulings_for
from leagues.matches.models import SUPERSEDED, current_ids
from leagues.matches.selectors.rulings import recorded_rulings_of
from leagues.matches.store import read_matches
from leagues.proof.models import Reverification
from leagues.proof.steps.findings import Chunk, finding
from leagues.proof.steps.trail import recorded
from leagues.seasons.models import Place, Stage
from leagues.seasons.selectors.history import lineup_of


def check_standings(job: Reverification) -> Chunk:
    stage = job.stage
    places = list(lineup_of(stage))
    place_ids = [place.pk for place in places]
    field = Field(len(places), [place.shared_owner for place in places], [place.origin for place in places])
    rulings = rulings_for(recorded_rulings_of(stage), [place.entry_id for place in places])
    played = read_matches(stage, np.array(place_ids))
    conclusion = conclude(stage.plan, field, played, rulings)
    return Chunk.whole(
        [
            *_rows(stage, places, conclusion),
            *_verdicts(stage, place_ids, conclusion),
            *_summary(stage, places, rulings, conclusion),
            *_fingerprint(stage, places, played, conclusion),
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
    fallen = np.flatnonzero(~conclusion.stands).tolist()
    expected: dict[int, list[object]] = {ids[row]: [SUPERSEDED, False, None] for row in fallen}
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


def _fingerprint(
    stage: Stage, places: Sequence[Place], played: Results, conclusion: Conclusion
) -> Iterator[Json]:
    """This covers every match that stands, so it also shows a change to one that a sample leaves out."""
    game, stands = stage.game, conclusion.stands
    sheets = [game.load_sheet(place.sheet) for place in places]
    now = fingerprint(
        rules=stage.rules or {},
        rules_version=game.version,
        plan=stage.plan,
        places=places,
        played=played,
        recorded_rulings=recorded_rulings_of(stage),
        conclusion=conclusion,
        tallies=game.referee_tally(
            sheets,
            played.pairs.sides[stands],
            played.lengths[stands],
            stage.rules_in_force(),
            pairing_seeds(stage.dice, played.pairs, stands),
        ),
    )
    noted = recorded(stage, "stage.fingerprinted")
    then = noted[-1]["parts"] if noted else {}
    for part, digest in now["parts"].items():
        if digest != then.get(part):
            yield finding("fingerprint_differs", part=part, stored=digest, expected=then.get(part))


def _as_stored(value: object) -> Any:
    return json.loads(json.dumps(value))
