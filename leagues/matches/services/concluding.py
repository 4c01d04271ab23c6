"""What a stage comes to: its table, verdicts and use counts, and the league's overall table."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, fields
from typing import Any

import numpy as np
from django.utils import timezone

from engine.game import Tally
from engine.results import Results
from engine.seeds import pairing_seeds
from engine.stages import Conclusion, Rulings, conclude, overall
from engine.stages.docket import disqualified
from leagues.bulk import insert_rows
from leagues.matches import broker
from leagues.matches.lineups import Lineup
from leagues.matches.models import SUPERSEDED, Verdict, current_ids
from leagues.matches.selectors.rulings import docket_of
from leagues.seasons.models import League, OverallStanding, Stage, Standing, UseCount
from leagues.seasons.selectors.tables import Table, table_of


@dataclass(frozen=True)
class Ending:
    lineup: Lineup
    rulings: Rulings
    conclusion: Conclusion
    tallies: Sequence[Sequence[Tally]]

    @property
    def table(self) -> Table:
        return {self.lineup.places[row.entrant].entry_id: row for row in self.conclusion.rows}


def begin_generation(stage: Stage) -> None:
    stage.generation += 1
    stage.save()
    stage.generations.create(
        number=stage.generation, rules_version=stage.game.version, entrants=stage.entrants
    )


def work_out(
    stage: Stage, lineup: Lineup, played: Results, rulings: Rulings, *, counted: bool = False
) -> Ending:
    """The slow part, which needs no lock. `counted` says that the stored counts are those of all `played`."""
    conclusion = conclude(stage.plan, lineup.field, played, rulings)
    if counted and conclusion.stands.all():
        return Ending(lineup, rulings, conclusion, _stored_tallies(stage, lineup))
    standing = slice(None) if conclusion.stands.all() else conclusion.stands
    seeds = pairing_seeds(lineup.dice, played.pairs, standing)
    tallies = lineup.game.tally(
        lineup.sheets, played.pairs.sides[standing], played.lengths[standing], lineup.rules, seeds
    )
    return Ending(lineup, rulings, conclusion, tallies)


def _stored_tallies(stage: Stage, lineup: Lineup) -> list[list[Tally]]:
    tallies: dict[int, list[Tally]] = {place.pk: [] for place in lineup.places}
    for count in UseCount.objects.filter(place__stage=stage).order_by("pk"):
        tallies[count.place_id].append(Tally(count.label, count.firings, count.matches))
    return list(tallies.values())


def store_ending(stage: Stage, ending: Ending) -> None:
    """Replace whatever the stage came to before. Call it holding the league's lock."""
    conclusion, place_ids, ids = ending.conclusion, ending.lineup.place_ids.tolist(), current_ids(stage)
    stage.standings.all().delete()
    rows = [
        (stage.pk, n, place_ids[row.entrant], _json(row)) for n, row in enumerate(conclusion.rows, start=1)
    ]
    insert_rows(Standing, ["stage_id", "position", "place_id", "row"], rows)

    stage.verdicts.all().delete()
    verdicts = [
        Verdict(
            match_id=ids[row],
            stage_id=stage.pk,
            winner_id=None if verdict.winner is None else place_ids[verdict.winner],
            counts=verdict.counts,
            reason=verdict.reason,
        )
        for row, verdict in conclusion.verdicts.items()
    ]
    verdicts += [
        Verdict(match_id=ids[row], stage_id=stage.pk, counts=False, reason=SUPERSEDED)
        for row in np.flatnonzero(~conclusion.stands).tolist()
    ]
    Verdict.objects.bulk_create(verdicts, batch_size=5000)

    _store_use_counts(stage, place_ids, ending.tallies)
    stage.places.filter(disqualified=True).update(disqualified=False)
    stage.places.filter(entry__in=disqualified(docket_of(stage))).update(disqualified=True)
    stage.total = int(conclusion.stands.sum())
    stage.passes = [asdict(each) for each in conclusion.passes]
    stage.tie_breaks = [list(order) for order in ending.rulings.tie_breaks]
    stage.statistics, stage.woken_at = None, timezone.now()
    stage.save()
    broker.wake(broker.RATE_STAGE, [stage.pk])


def _store_use_counts(stage: Stage, place_ids: Sequence[int], tallies: Sequence[Sequence[Tally]]) -> None:
    """Uses only ever rise, so that a ruling never takes away another entry's unlocks.

    With dice the counts are wear, which is only ever that of the matches that stand.
    """
    stored = UseCount.objects.filter(place__stage=stage)
    kept = stored.none() if stage.dice else stored.order_by("pk")
    counts = {(count.place_id, count.label): (count.firings, count.matches) for count in kept}
    for place, skills in zip(place_ids, tallies, strict=True):
        for tally in skills:
            firings, matches = counts.get((place, tally.label), (0, 0))
            counts[place, tally.label] = max(firings, tally.firings), max(matches, tally.matches)
    stored.delete()
    rows = [(*skill, *figures) for skill, figures in counts.items()]
    insert_rows(UseCount, ["place_id", "label", "firings", "matches"], rows)


def store_overall(league: League) -> None:
    """Call it holding the league's lock, with its stages up to date."""
    stages = league.stages.all()
    finished = [stage for stage in stages if stage.finished_at]
    tie_breaks = {stage.number: stage.tie_breaks for stage in finished}
    rows = overall([table_of(stage) for stage in finished], league.overall_method, tie_breaks)
    league.overall_standings.all().delete()
    lines = [(league.pk, position, row.entry, _json(row)) for position, row in enumerate(rows, start=1)]
    insert_rows(OverallStanding, ["league_id", "position", "entry_id", "row"], lines)
    if len(finished) == len(stages):
        first = [row.entry for row in rows if row.rank == 1 and not row.disqualified]
        league.champions = list(league.entries.filter(pk__in=first).order_by("pk").values("id", "name"))
        league.save(update_fields=["champions"])


def _json(row: Any) -> str:
    """Not `asdict`, whose deep copy costs more than the rest of a large table."""
    return json.dumps({field.name: getattr(row, field.name) for field in fields(row)})
