"""What a stage came to (standings, verdicts and fingerprint) against its stored matches and rulings."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from itertools import zip_longest
from typing import Any

from engine.game import Json
from engine.playing import Ending
from engine.proof.fingerprints import fingerprint_of
from engine.seeds import pairing_seeds
from engine.stages import conclude
from engine.stages.recorded_rulings import rulings_for
from leagues.matches.loading import ids_of, line_up
from leagues.matches.models import current_ids
from leagues.matches.selectors.rulings import recorded_rulings_of
from leagues.matches.store import read_matches
from leagues.proof.models import Reverification
from leagues.proof.steps.findings import Chunk, finding
from leagues.proof.steps.trail import recorded
from leagues.seasons.models import Place, Stage
from leagues.seasons.selectors.history import lineup_of


def check_standings(job: Reverification) -> Chunk:
    ending = _by_the_referee(job.stage)
    checks = (_rows, _verdicts, _summary, _fingerprint)
    return Chunk.whole(found for check in checks for found in check(job.stage, ending))


def _by_the_referee(stage: Stage) -> Ending[Place]:
    """As `work_out` gives it, but with the referee's own tallies."""
    lineup, made = line_up(stage, list(lineup_of(stage))), recorded_rulings_of(stage)
    played, rulings = read_matches(stage, ids_of(lineup)), rulings_for(made, lineup.entries)
    conclusion = conclude(lineup.plan, lineup.field, played, rulings)
    stands = conclusion.stands
    tallies = lineup.game.referee_tally(
        lineup.load_sheets(),
        played.pairs.sides[stands],
        played.lengths[stands],
        lineup.rules,
        pairing_seeds(stage.dice, played.pairs, stands),
    )
    return Ending(lineup, played, made, rulings, conclusion, tallies)


def _rows(stage: Stage, ending: Ending[Place]) -> Iterator[Json]:
    rows = stage.standings.order_by("position").values_list("place__entry", "row")
    stored = [row | {"entry": entry} for entry, row in rows]
    expected = _as_stored([asdict(row) | {"entry": entry} for entry, row in ending.table.items()])
    pairs: Iterator[tuple[Json, Json]] = zip_longest(stored, expected, fillvalue={})
    for position, (now, due) in enumerate(pairs, start=1):
        if keys := [key for key in due or now if now.get(key) != due.get(key)]:
            yield finding(
                "standing_differs",
                position=position,
                stored={key: now.get(key) for key in keys},
                expected={key: due.get(key) for key in keys},
            )


def _verdicts(stage: Stage, ending: Ending[Place]) -> Iterator[Json]:
    ids = current_ids(stage)
    expected = {ids[row]: [why, counts, won and won.pk] for row, won, counts, why in ending.verdicts()}
    stored = {pk: rest for pk, *rest in stage.verdicts.values_list("match", "reason", "counts", "winner")}
    for match in sorted(stored.keys() | expected.keys()):
        if (now := stored.get(match)) != (due := expected.get(match)):
            yield finding("verdict_differs", match=match, stored=now, expected=due)


def _summary(stage: Stage, ending: Ending[Place]) -> Iterator[Json]:
    lineup, conclusion = ending.lineup, ending.conclusion
    for what, now, due in [
        ("total", stage.total, int(conclusion.stands.sum())),
        ("passes", stage.passes, [asdict(each) for each in conclusion.passes]),
        ("tie_breaks", stage.tie_breaks, ending.tie_breaks),
        (
            "disqualified",
            [place.entry_id for place in lineup.places if place.disqualified],
            [lineup.entries[index] for index in sorted(ending.rulings.disqualified)],
        ),
    ]:
        if now != due:
            yield finding("summary_differs", what=what, stored=now, expected=due)


def _fingerprint(stage: Stage, ending: Ending[Place]) -> Iterator[Json]:
    """This covers every match that stands, so it also shows a change to one that a sample leaves out."""
    noted = recorded(stage, "stage.fingerprinted")
    then = noted[-1]["parts"] if noted else {}
    for part, digest in fingerprint_of(ending)["parts"].items():
        if digest != then.get(part):
            yield finding("fingerprint_differs", part=part, stored=digest, expected=then.get(part))


def _as_stored(value: object) -> Any:
    return json.loads(json.dumps(value))
