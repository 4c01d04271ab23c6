"""Moving a locked stage on: to its next matches, or to its standings and the next stage."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from django.conf import settings
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone

from engine.proof.fingerprints import fingerprint_of
from engine.results import Pairs, Results
from engine.season.play import Lineup, champions, finish, overall_table, work_out
from engine.stages import Rulings, next_pairs
from leagues.audit.services import record
from leagues.jobs.work import Work
from leagues.matches.lineups import load_lineup, warm_up
from leagues.matches.models import Advance, Batch, first_match_id
from leagues.matches.models.jobs import StageJob
from leagues.matches.services.finishing import record_fingerprint, store_ending, store_overall
from leagues.matches.store import read_matches, with_wear
from leagues.players.actors import OPERATOR
from leagues.seasons.models import Stage
from leagues.seasons.selectors.leagues import get_stage
from leagues.seasons.selectors.season import load_season
from leagues.seasons.services.row_lock import league_lock
from leagues.seasons.services.stages import open_next_stage

logger = logging.getLogger(__name__)

DICE_BATCH_SIZE = 200
"""Rolled pairings are slow: these take a second or two, well within a lease."""
MATCHES_IN_A_LEASE = 1_000_000

S = TypeVar("S", bound=StageJob)


class StageWork(Work[S]):
    """Work that reads all of a stage's matches. Nobody could retry it, so it is never given up."""

    may_give_up = False

    def leases(self, job: S) -> int:
        return 1 + job.stage.planned // MATCHES_IN_A_LEASE

    def log_fields(self, job: S) -> dict[str, Any]:
        return {"stage": job.pk, "attempt": job.attempts}


class Advancing(StageWork[Advance]):
    """The slow part runs outside the league's lock, and is thrown away if the stage has moved meanwhile."""

    model = Advance

    def ready(self) -> QuerySet[Advance]:
        unplayed = Batch.objects.filter(stage=OuterRef("pk")).exclude(state=Batch.State.DONE)
        return super().ready().filter(~Exists(unplayed))

    def do(self, job: Advance) -> None:
        stage = job.stage
        if stage.batches.exclude(state=Batch.State.DONE).exists():  # A slower attempt has just planned them.
            job.held().update(**Advance.afresh())
            return
        lineup = load_lineup(stage)
        played = read_matches(stage, lineup.place_ids)
        pairs = next_pairs(stage.plan, lineup.field, played, Rulings())  # Rulings come after the finish.
        if len(pairs):
            _plan(stage, pairs)
        else:
            _finish(stage, lineup, played)

    def raised(self, job: Advance, error: Exception) -> None:
        """The organiser should see why nothing moves."""
        logger.error("Stage could not advance", exc_info=error, extra=self.log_fields(job))
        unmoved = Stage.objects.filter(pk=job.pk, state=Stage.State.PLAYING, planned=job.stage.planned)
        unmoved.update(error=type(error).__name__)


ADVANCING = Advancing()


@contextmanager
def _unmoved(seen: Stage) -> Iterator[Stage | None]:
    """The stage under its league's lock, or None if another worker has advanced it since it was `seen`."""
    with league_lock(seen.league_id) as league:
        stage = get_stage(league, seen.number)
        yield stage if (stage.state, stage.planned) == (Stage.State.PLAYING, seen.planned) else None


def _plan(seen: Stage, pairs: Pairs) -> None:
    first_match = first_match_id(seen.pk) + seen.planned
    size = min(settings.BATCH_SIZE, DICE_BATCH_SIZE) if seen.game.has_dice else settings.BATCH_SIZE
    batches = []
    for start in range(0, len(pairs), size):
        some = pairs[start : start + size]
        batches.append(
            Batch(stage=seen, first_match=first_match + start, size=len(some), packed_pairs=Batch.pack(some))
        )
    with _unmoved(seen) as stage:
        if stage is None:
            return
        Batch.objects.bulk_create(batches, batch_size=20)
        stage.planned, stage.error = stage.planned + len(pairs), ""
        stage.save(update_fields=["planned", "error"])
        Advance.objects.filter(stage=stage).update(**Advance.afresh())  # The last batch wakes it.
        Batch.wake(batch.pk for batch in batches)


def _finish(seen: Stage, lineup: Lineup, played: Results) -> None:
    warm_up(seen)
    ending = work_out(lineup, with_wear(seen, played), [])
    fingerprint = fingerprint_of(ending)
    with _unmoved(seen) as row:
        if row is None:
            return
        league = row.league
        earlier = [each for each in league.stages.all() if each.finished_at]
        season = load_season(league, league.entries.disqualified(), tables=earlier)
        stage = season.stage(row.number)
        finish(stage, ending)
        row.state, row.finished_at, row.error = Stage.State.FINISHED, timezone.now(), ""
        store_ending(row, stage, ending)
        Advance.objects.filter(stage=row).delete()
        table = overall_table(season)
        crowned = league.entries.filter(pk__in=champions(season, table)).order_by("pk")
        store_overall(league, table, [entry.as_champion() for entry in crowned])
        record(league.trail_id, OPERATOR, "stage.finished", stage=row.number, played=row.total)
        record_fingerprint(league, stage, OPERATOR, fingerprint)
        open_next_stage(league, OPERATOR)
    logger.info(
        "Stage finished", extra={"league": seen.league.slug, "stage": seen.pk, "matches": len(played)}
    )
