"""Moving a locked stage on: to its next matches, or to its standings and the next stage."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from engine.results import Pairs, Results
from engine.standings import table
from leagues.audit.services import record
from leagues.matches import broker
from leagues.matches.lineups import Lineup, load_lineup, warm_up
from leagues.matches.models import Batch, Standing, first_match_id
from leagues.matches.store import read_matches
from leagues.players.actors import OPERATOR
from leagues.seasons.models import Stage, UseCount
from leagues.seasons.selectors.leagues import get_stage
from leagues.seasons.services.locking import league_lock
from leagues.seasons.services.stages import open_stage

logger = logging.getLogger(__name__)


def advance_stage(stage_id: int) -> None:
    """Safe to call at any time and from many workers at once.

    The slow part runs outside the league's lock, and is thrown away if the stage has moved meanwhile.
    """
    stage = Stage.objects.select_related("league").filter(pk=stage_id, state=Stage.State.PLAYING).first()
    if stage is None or stage.batches.exclude(state=Batch.State.DONE).exists():
        return
    lineup = load_lineup(stage)
    played = read_matches(stage.pk, stage.planned, lineup.place_ids)
    pairs = stage.pairing.next_pairs(stage.entrants, played)
    if len(pairs):
        _plan(stage, pairs)
    else:
        _finish(stage, lineup, played)


@contextmanager
def _unmoved(seen: Stage) -> Iterator[Stage | None]:
    """The stage under its league's lock, or None if another worker has advanced it since it was `seen`."""
    with league_lock(seen.league_id) as league:
        stage = get_stage(league, seen.number)
        yield stage if (stage.state, stage.planned) == (seen.state, seen.planned) else None


def _plan(seen: Stage, pairs: Pairs) -> None:
    first_match = first_match_id(seen.pk) + seen.planned
    due_at = timezone.now() + timedelta(seconds=settings.RESEND_SECONDS)
    batches = []
    for start in range(0, len(pairs), settings.BATCH_SIZE):
        some = pairs[start : start + settings.BATCH_SIZE]
        batches.append(
            Batch(
                stage=seen,
                first_match=first_match + start,
                size=len(some),
                packed_pairs=Batch.pack(some),
                due_at=due_at,
            )
        )
    with _unmoved(seen) as stage:
        if stage is None:
            return
        Batch.objects.bulk_create(batches, batch_size=20)
        stage.planned += len(pairs)
        stage.save(update_fields=["planned"])
        broker.wake(broker.PLAY_BATCH, [batch.pk for batch in batches])


def _finish(seen: Stage, lineup: Lineup, played: Results) -> None:
    place_ids = lineup.place_ids.tolist()
    rows = table(seen.entrants, played.pairs.sides, played.scores, criteria=seen.criteria, points=seen.points)
    standings = [
        Standing(
            stage=seen,
            position=position,
            place_id=place_ids[row.entrant],
            rank=row.rank,
            tied=row.tied,
            points=row.points,
            wins=row.wins,
            draws=row.draws,
            losses=row.losses,
            values=row.values,
            decided_by=row.decided_by or "",
        )
        for position, row in enumerate(rows, start=1)
    ]
    warm_up(seen)
    tallies = seen.game.tally(lineup.sheets, played.pairs.sides, played.lengths, lineup.rules)
    use_counts = [
        UseCount(place_id=place_id, label=tally.label, firings=tally.firings, matches=tally.matches)
        for place_id, skills in zip(place_ids, tallies, strict=True)
        for tally in skills
    ]
    with _unmoved(seen) as stage:
        if stage is None:
            return
        Standing.objects.bulk_create(standings)
        UseCount.objects.bulk_create(use_counts)
        stage.state, stage.finished_at = Stage.State.FINISHED, timezone.now()
        stage.save(update_fields=["state", "finished_at"])
        record(stage.league.trail_id, OPERATOR, "stage.finished", stage=stage.number, played=len(played))
        if following := stage.league.stages.filter(number=stage.number + 1).first():
            open_stage(following, OPERATOR)
    logger.info("Stage finished", extra={"stage": seen.pk, "matches": len(played)})
