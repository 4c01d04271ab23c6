"""Asking for a ruling: it is made at once if that is short, and otherwise by a job.

The job works the whole ruling out at each step, and plays some more of its matches. Those are kept by what
they rest on, so a change to the league costs it only the matches that the change alters. Working the ruling
out cannot be cut into turns, so a job for which that is long moves to the lab's queue.
"""

import hashlib
import json
import time
from dataclasses import asdict
from datetime import timedelta
from functools import cache
from typing import Any

import numpy as np
from django.conf import settings
from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet, Sum
from django.db.models.functions import Greatest
from django.utils import timezone, translation
from django.utils.translation import gettext as _

from engine.game import SECOND
from engine.results import Pairs
from engine.season.play import Lineup
from engine.text.remarks import InputError, Remark
from engine.values import Played
from leagues.database import among, kept_open, writing
from leagues.errors import Conflict, Forbidden, Refusal
from leagues.jobs.sweeping import prune
from leagues.jobs.work import SizedWork, is_too_long_for_a_turn
from leagues.matches.models import KeptMatches, RulingJob
from leagues.matches.previews import Outcome
from leagues.matches.selectors.rulings import unfinished_ruling_jobs
from leagues.matches.services.ruling import (
    Allowance,
    Pace,
    TooLong,
    make_ruling,
    work_of_round,
    work_to_repair,
)
from leagues.players.actors import Actor
from leagues.seasons.models import Stage
from leagues.seasons.models.stages import WORK_OF_A_MATCH
from leagues.seasons.selectors.leagues import require_organiser
from leagues.seasons.services.eligibility import require_quota
from leagues.seasons.services.row_lock import league_lock

KEPT_FOR = timedelta(days=1)
WORK_IN_A_REQUEST = SECOND
WORK_IN_A_STEP, WORK_IN_A_LONG_STEP = SECOND, 60 * SECOND
"""A step in the lab's queue keeps no league waiting, and may itself wait minutes."""
WORK_WITHOUT_QUOTA = 60 * SECOND
"""In a day, so that a founder whose quota is spent can still rule."""
_WORK_TOGETHER = SECOND // 2


def ask_for_ruling(*, stage: Stage, actor: Actor, **asked: Any) -> Outcome | RulingJob:
    """As `make_ruling`. A fault in the ruling itself is refused at once, even if a job would make it."""
    try:
        return make_ruling(stage=stage, actor=actor, pace=Allowance(WORK_IN_A_REQUEST), **asked)
    except TooLong:
        pass
    with league_lock(stage.league_id) as league:
        unfinished = unfinished_ruling_jobs(league)
        if under_way := next((job for job in unfinished if not job.dry_run), None):
            message = _("Job %(id)d is still making a ruling in '%(stage)s'. Wait for it, or cancel it.")
            raise Conflict("ruling_under_way", message % {"id": under_way.pk, "stage": under_way.stage.title})
        unfinished.update(state=RulingJob.State.CANCELLED)
        job = stage.ruling_jobs.create(
            asked_by=actor.signed_in(), asked=asked, language=translation.get_language()
        )
        RulingJob.wake([job.pk])
    return job


def cancel_ruling_job(*, job: RulingJob, actor: Actor) -> None:
    """One that has finished stays as it is."""
    require_organiser(actor, job.stage.league)
    with writing():
        unfinished_ruling_jobs(job.stage.league).filter(pk=job.pk).update(state=RulingJob.State.CANCELLED)
    job.refresh_from_db()


def forget_old_ruling_jobs() -> None:
    long_ago = timezone.now() - KEPT_FOR
    prune(RulingJob.objects.filter(since__lte=long_ago).exclude(state__in=RulingJob.UNFINISHED))
    at_work = RulingJob.objects.filter(state__in=RulingJob.UNFINISHED).values("stage__league")
    prune(KeptMatches.objects.filter(played_at__lte=long_ago).exclude(league__in=at_work))


class _StepIsOver(Exception):
    pass


class _NotHeld(Exception):
    """The job was cancelled, or another attempt has it."""


class RulingWork(SizedWork[RulingJob]):
    """Each step sends the next to the back of the queue."""

    model = RulingJob

    def ready(self) -> QuerySet[RulingJob]:
        """A founder's jobs go one at a time, however many leagues they have."""
        founder = {"stage__league__created_by": OuterRef("stage__league__created_by")}
        unfinished = RulingJob.objects.filter(state__in=RulingJob.UNFINISHED)
        behind = unfinished.filter(Exists(unfinished.filter(pk__lt=OuterRef("pk"), **founder)))
        # With a join, a claim would lock the league.
        return super().ready().exclude(pk__in=behind.values("pk"))

    def leases(self, job: RulingJob) -> int:
        """Its last step goes through every stage that it may replay."""
        reached = [each for each in job.stage.league.recent_stages if each.number >= job.stage.number]
        work = sum(work_to_repair(each) for each in reached if each.is_locked)
        return 1 + int(4 * work / SECOND / settings.LEASE_SECONDS)

    def do(self, job: RulingJob) -> None:
        step = _Step(job)
        with translation.override(job.language):
            try:
                self._make(job, step)
            except _NotHeld:
                pass
            except _StepIsOver:
                self._go_on(job, step)
            except TooLong:
                job.is_long = True
                self._go_on(job, step)
            except (Refusal, InputError) as refusal:
                if refusal.problems[0].code == "league_moved":
                    self._go_on(job, step)
                else:
                    self._refuse(job, *refusal.problems)

    def give_up(self, job: RulingJob) -> None:
        with translation.override(job.language):
            message = _(
                "The ruling could not be worked out, and nothing has changed. The site's log says why."
            )
        self._refuse(job, Remark("ruling_failed", message))

    def _make(self, job: RulingJob, step: "_Step") -> None:
        """The ruling and the job's end share a transaction, so the ruling is made once, or not at all."""
        if not job.asked_by.is_active:
            raise Forbidden("not_an_organiser", _("Only this league's organisers can do that."))
        with kept_open():
            outcome = make_ruling(stage=job.stage, actor=Actor(job.asked_by), pace=step, **job.asked)
            if not job.held().update(state=RulingJob.State.DONE, effects=outcome.effects, played=step.played):
                raise _NotHeld
            if outcome.ruling.pk:
                step.forget_its_matches()

    def _go_on(self, job: RulingJob, step: "_Step") -> None:
        if job.held().update(
            **RulingJob.afresh(), played=Greatest("played", step.played), is_long=job.is_long
        ):
            RulingJob.wake([job.pk])

    def _refuse(self, job: RulingJob, *problems: Remark) -> None:
        job.held().update(state=RulingJob.State.FAILED, problems=[asdict(each) for each in problems])


RULING, LONG_RULING = RulingWork(is_long=False), RulingWork(is_long=True)


class _Step(Pace):
    """Plays for `WORK_IN_A_STEP`, or for as long as it took to get back to where the last step ended.

    Outside the lab's queue, it raises `TooLong` before any work that would make it too long for a turn.
    """

    def __init__(self, job: RulingJob) -> None:
        self.played, self._job, self._league = 0, job, job.stage.league
        self._began, self._work = time.thread_time(), 0
        self._work_left: int | None = None
        self._used: list[int] = []
        self._basis_of = cache(_basis_of)

    def begin(self, stage: Stage) -> None:
        self._add_work(work_to_repair(stage))

    def play(self, lineup: Lineup, pairs: Pairs) -> Played:
        self._renew_lease()
        each = lineup.game.work(lineup.rules)
        self._add_work(work_of_round(lineup, pairs, min(each, WORK_OF_A_MATCH)))
        if each < WORK_OF_A_MATCH:  # Quicker to play again than to read.
            return self._weigh_and_play(lineup, pairs)
        basis, size = self._basis_of(lineup), max(1, _WORK_TOGETHER // each)
        runs = [pairs[start : start + size] for start in range(0, len(pairs), size)]
        by_digest = {_digest_of(basis, run): run for run in runs}
        kept = self._kept(list(by_digest))
        if missing := {digest: run for digest, run in by_digest.items() if digest not in kept}:
            self._require_quota(sum(map(len, missing.values())) * (each // WORK_OF_A_MATCH))
        self.played += len(pairs) - sum(map(len, missing.values()))
        kept |= {digest: self._play_and_keep(lineup, run, digest) for digest, run in missing.items()}
        self._used += [row.pk for row in kept.values()]
        scores, lengths, wear = ([row for key in by_digest for row in kept[key].results[n]] for n in range(3))
        return np.array(scores, np.int64), np.array(lengths, np.int16), wear

    def forget_its_matches(self) -> None:
        """Their stages hold them now, and they count in the quota there."""
        KeptMatches.objects.filter(among("pk", self._used)).delete()

    def _add_work(self, work: int) -> None:
        self._work += work
        if not self._job.is_long and is_too_long_for_a_turn(self._work):
            raise TooLong

    def _weigh_and_play(self, lineup: Lineup, pairs: Pairs) -> Played:
        digest = _digest_of(f"weight of {self._basis_of(lineup)}", pairs)
        if (row := self._kept([digest]).get(digest)) is None:
            self._require_quota(len(pairs))
            row = self._keep(digest, [], len(pairs))
        self._used.append(row.pk)
        self.played += len(pairs)
        return lineup.play(pairs)

    def _kept(self, digests: list[str]) -> dict[str, KeptMatches]:
        rows = KeptMatches.objects.filter(league=self._league)
        runs = (digests[start : start + 500] for start in range(0, len(digests), 500))
        return {row.digest: row for run in runs for row in rows.filter(digest__in=run)}

    def _require_quota(self, weight: int) -> None:
        """Before the work, and for a preview too."""
        kept = KeptMatches.objects.filter(league__created_by=self._league.created_by_id)
        weight += kept.aggregate(weight=Sum("weight", default=0))["weight"]
        if weight * WORK_OF_A_MATCH > WORK_WITHOUT_QUOTA:
            with transaction.atomic():  # Not `league_lock`, which the job would go on holding as it plays.
                require_quota(self._league, besides=weight)

    def _play_and_keep(self, lineup: Lineup, pairs: Pairs, digest: str) -> KeptMatches:
        if self._work_left is None:
            work = WORK_IN_A_LONG_STEP if self._job.is_long else WORK_IN_A_STEP
            self._add_work(work)
            self._work_left = max(work, int((time.thread_time() - self._began) * SECOND))
        if self._work_left <= 0:
            raise _StepIsOver
        self._renew_lease()
        (scores, lengths, wear), each = lineup.play(pairs), lineup.game.work(lineup.rules)
        self._work_left -= each * len(pairs)
        self.played += len(pairs)
        results = [scores.tolist(), lengths.tolist(), list(wear)]
        return self._keep(digest, results, each // WORK_OF_A_MATCH * len(pairs))

    def _keep(self, digest: str, results: list[Any], weight: int) -> KeptMatches:
        return KeptMatches.objects.get_or_create(
            league=self._league, digest=digest, defaults={"results": results, "weight": weight}
        )[0]

    def _renew_lease(self) -> None:
        so_far = Greatest("played", self.played)  # Each step counts from the start.
        if not self._job.held().update(due_at=RULING.lease_end(self._job), played=so_far):
            raise _NotHeld


def _basis_of(lineup: Lineup) -> str:
    terms = [lineup.game.version, lineup.written_rules, lineup.dice, lineup.written_sheets]
    return hashlib.sha256(json.dumps(terms, sort_keys=True).encode()).hexdigest()


def _digest_of(basis: str, pairs: Pairs) -> str:
    return hashlib.sha256(basis.encode() + pairs.table().astype("<i4").tobytes()).hexdigest()
