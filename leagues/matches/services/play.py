"""Playing a locked matchday: its next pairs become batches, and each batch's matches are stored once."""

import logging
from contextlib import suppress
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet
from django.utils.translation import gettext_noop

from engine.game import SECOND
from engine.results import Pairs, Results
from engine.season.rulings import rulings_for
from engine.stages import Format, next_pairs
from leagues.audit.services import record
from leagues.jobs import broker
from leagues.jobs.work import Work
from leagues.matches.lineup_cache import StoredLineup, load_lineup, warm_up
from leagues.matches.models import Advance, Batch, first_match_id
from leagues.matches.selectors.rulings import recorded_rulings_of
from leagues.matches.services.finish import finish_matchday
from leagues.matches.services.stage_jobs import StageWork, unmoved
from leagues.matches.store import read_just_played, store_schedule, write_matches
from leagues.players.actors import Actor
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.leagues import require_organiser
from leagues.seasons.services.row_lock import league_lock
from leagues.seasons.services.tables import store_error, store_planned

logger = logging.getLogger(__name__)

BATCH_WORK = SECOND
"""The most play in a batch, by the game's estimate. Every other league waits that long."""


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
        played = read_just_played(stage, lineup.place_ids)
        rulings = rulings_for(recorded_rulings_of(stage), lineup.entries)
        pairs = next_pairs(stage.plan, lineup.field, played, rulings)
        if len(pairs):
            _plan(stage, lineup, pairs)
        else:
            finish_matchday(stage, lineup, played)

    def raised(self, job: Advance, error: Exception) -> None:
        """The organiser should see why nothing moves."""
        logger.error("Stage could not advance", exc_info=error, extra=self.log_fields(job))
        store_error(job.stage, type(error).__name__)


ADVANCING = Advancing()


def _plan(seen: Stage, lineup: StoredLineup, pairs: Pairs) -> None:
    first_match = first_match_id(seen.pk) + seen.planned
    size = min(settings.BATCH_SIZE, max(1, BATCH_WORK // lineup.game.work(lineup.rules)))
    is_all_of_it = seen.plan.format is Format.ROUND_ROBIN and len(pairs) == seen.plan.total(lineup.field.size)
    batches = []
    for start in range(0, len(pairs), size):
        some = pairs[start : start + size]
        batches.append(
            Batch(stage=seen, first_match=first_match + start, size=len(some), packed_pairs=Batch.pack(some))
        )
    with unmoved(seen) as stage:
        if stage is None:
            return
        Batch.objects.bulk_create(batches, batch_size=100)
        if is_all_of_it and len(pairs) > settings.BATCH_SIZE:
            groups = seen.plan.members_of(lineup.field).values()
            store_schedule(stage, first_match, (lineup.place_ids[members] for members in groups))
        store_planned(stage, len(pairs))
        Advance.objects.filter(stage=stage).update(**Advance.afresh())  # The last batch wakes it.
        _wake_next_batch(stage.league)


def _next_batches(**which: Any) -> list[int]:
    """Each founder's next: the first batch that nobody has tried, in their stage that has the fewest left."""
    untried = Batch.objects.filter(state=Batch.State.WAITING, attempts=0, **which)
    stages = untried.values("stage").annotate(left=Count("pk"), first=Min("pk")).order_by("-left", "-first")
    return list(dict(stages.values_list("stage__league__created_by", "first")).values())


def _wake_next_batch(league: League, *, anyone: bool = False) -> None:
    """Its founder's next, which may be in another of their leagues."""
    broker.wake(Batch.TASK, _next_batches(stage__league__created_by=league.created_by_id), anyone=anyone)


class Playing(Work[Batch]):
    """Founders take turns. Each has one message in the queue, and the worker that takes it sends the next."""

    model = Batch

    def at_the_front(self) -> QuerySet[Batch]:
        return self.ready().filter(Q(attempts__gt=0) | Q(pk__in=_next_batches()))

    def prepare(self, job_id: int) -> None:
        waiting = self.ready().filter(pk=job_id).values("stage")
        if stage := Stage.objects.select_related("league").filter(pk__in=waiting).first():
            with suppress(Exception):  # It would raise again in play, where it counts as an attempt.
                warm_up(stage)

    def do(self, job: Batch) -> None:
        stage = Stage.objects.select_related("league").get(pk=job.stage_id)
        _wake_next_batch(stage.league, anyone=True)
        warm_up(stage)
        pairs, lineup = job.pairs, load_lineup(stage)
        results = Results(pairs, *lineup.play(pairs))
        unplayed, packed = stage.batches.exclude(state=Batch.State.DONE), Batch.pack_results(results)
        with transaction.atomic():
            # Every attempt gives the same results, and this update picks the one that stores them.
            if unplayed.filter(pk=job.pk).update(state=Batch.State.DONE, packed_results=packed, error=""):
                write_matches(stage, job.first_match, results, lineup.place_ids)
        logger.info("Batch played", extra=self.log_fields(job))
        if not unplayed.exists():
            Advance.wake([stage.pk])

    def raised(self, job: Batch, error: Exception) -> None:
        super().raised(job, error)
        job.error = f"{type(error).__name__}: {error}"[:1000]
        job.held().update(error=job.error)

    def give_up(self, job: Batch) -> None:
        error = job.error or gettext_noop("The worker stopped before it had finished.")
        job.held().update(state=Batch.State.FAILED, error=error)

    def log_fields(self, job: Batch) -> dict[str, Any]:
        return {"stage": job.stage_id, "batch": job.pk, "attempt": job.attempts, "matches": job.size}


PLAYING = Playing()


def retry_failed(*, stage: Stage, actor: Actor) -> int:
    """Give the stage's failed batches a fresh set of attempts; returns how many there were."""
    require_organiser(actor, stage.league)
    with league_lock(stage.league_id) as league:
        failed = stage.batches.filter(state=Batch.State.FAILED)
        if ids := list(failed.values_list("pk", flat=True)):
            failed.update(**Batch.afresh())
            record(league.trail_id, actor, "stage.retried", stage=stage.number, batches=len(ids))
            _wake_next_batch(league)
    return len(ids)
