"""A player's own jobs. A job may hold a sealed sheet, so no role opens another's."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.db.models import Count, Min, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from engine.game import AnyGame
from engine.games import get_game
from engine.lab_tools import Lab, why_no_search
from engine.values import Json
from leagues.errors import Conflict, NotFound
from leagues.lab.models import LabJob
from leagues.matches.selectors.matches import Log, Pairing, read_log
from leagues.matches.services.ruling_jobs import LONG_RULING
from leagues.players.actors import Actor
from leagues.proof.services import LONG_REVERIFYING
from leagues.seasons.selectors.leagues import visible_leagues

QUOTA_PERIOD = timedelta(days=1)
UNFINISHED_AT_ONCE = 3
_PATIENCE = 2  # Resends, before a waiting job is called unattended.


@dataclass(frozen=True)
class Quota:
    """`frees_at` is when the oldest of the `used` stops counting."""

    limit: int
    used: int
    unfinished: int
    frees_at: datetime | None

    @property
    def left(self) -> int:
        return max(0, self.limit - self.used)


def lab_of(game: AnyGame) -> Lab[Any, Any]:
    if game.lab is None:
        raise Conflict("no_lab", why_no_search(game.title))
    return game.lab


def jobs_of(actor: Actor) -> QuerySet[LabJob]:
    """Newest first, with `result` deferred. One about a league shows only while the league does."""
    shown = Q(league=None) | Q(league__in=visible_leagues(actor))
    jobs = LabJob.objects.filter(shown, owner=actor.signed_in())
    return jobs.select_related("league").defer("field", "result").order_by("-pk")


def jobs_with_results(actor: Actor) -> QuerySet[LabJob]:
    return jobs_of(actor).defer(None).defer("field")


def get_job(actor: Actor, job_id: int) -> LabJob:
    if job := jobs_with_results(actor).filter(pk=job_id).first():
        return job
    raise NotFound("no_such_job", _("You have no lab job with that id."))


def quota_of(actor: Actor) -> Quota:
    recent = Q(created_at__gt=timezone.now() - QUOTA_PERIOD)
    found = LabJob.objects.filter(owner=actor.signed_in()).aggregate(
        used=Count("pk", filter=recent),
        oldest=Min("created_at", filter=recent),
        unfinished=Count("pk", filter=Q(state__in=LabJob.UNFINISHED)),
    )
    frees_at = found["oldest"] and found["oldest"] + QUOTA_PERIOD
    return Quota(settings.LAB_QUOTA, found["used"], found["unfinished"], frees_at)


def jobs_ahead(job: LabJob) -> int:
    """How many unfinished jobs, of anyone's, came before this waiting one."""
    waits = job.state == LabJob.State.WAITING
    return LabJob.objects.filter(state__in=LabJob.UNFINISHED, pk__lt=job.pk).count() if waits else 0


def is_unattended() -> bool:
    """Whether jobs have been waiting for a while with no lab worker at work."""
    if not settings.REDIS_URL:  # The server starts its own.
        return False
    now = timezone.now()
    lately = now - timedelta(seconds=_PATIENCE * settings.RESEND_SECONDS)
    at_work = Q(state=LabJob.State.RUNNING, due_at__gt=now) | Q(attempts__gt=0, finished_at__gt=lately)
    waiting = LabJob.objects.filter(state=LabJob.State.WAITING, created_at__lte=lately)
    return (
        waiting.exists()
        and not LabJob.objects.filter(at_work).exists()
        and not any(work.is_attended(lately) for work in (LONG_RULING, LONG_REVERIFYING))
    )


def notice_for(job: LabJob) -> str:
    """What to tell the owner of a job that nothing is taking up; else empty."""
    if job.state == LabJob.State.WAITING and is_unattended():
        return _("No lab worker is running. The job will start once the site's operator starts one.")
    return ""


def pairing_in(job: LabJob, opponent: int, build: int = 0) -> Pairing:
    """One match of a finished gauntlet or counter search, with my sheet first.

    `opponent` is a gauntlet match's "opponent", or an index into a search's opponents; `build` is an index
    into its builds.
    """
    if not job.is_finished:
        raise Conflict("job_not_finished", _("This job has not finished. Ask again once it has."))
    pair = seed = None
    if job.result and job.kind == LabJob.Kind.GAUNTLET:
        if met := next((match for match in job.result["matches"] if match["opponent"] == opponent), None):
            pair, seed = (job.request["sheet"], met["sheet"]), met.get("seed")
    elif job.result and job.kind == LabJob.Kind.COUNTER:
        builds, opponents = job.result["builds"], job.request["opponents"]
        if 0 <= build < len(builds) and 0 <= opponent < len(opponents):
            pair = builds[build]["sheet"], opponents[opponent]["sheet"]
    if pair is None:
        raise NotFound("no_such_match", _("This job has no such match."))
    game = game_of(job)
    mine, theirs = map(game.load_sheet, pair)
    return Pairing(game, mine, theirs, game.read_rules(job.request["rules"]), seed)


def log_of(job: LabJob, opponent: int = 0, build: int = 0, part: int | None = None) -> Log:
    log = pairing_in(job, opponent, build).log()
    return read_log(log, part, f"/api/v1/me/lab/jobs/{job.pk}/log/?opponent={opponent}&build={build}&")


def game_of(job: LabJob) -> AnyGame:
    return get_game(job.game, job.rules_version)


def build_of(job: LabJob, build: int, report: int = 0) -> tuple[Json, Any]:
    """A gauntlet's own sheet, a search's build, or one of a report's mix; and its rules."""
    result = job.result or {}
    found = {
        LabJob.Kind.GAUNTLET.value: [([job.request], job.request)],
        LabJob.Kind.COUNTER.value: [(result.get("builds", []), job.request)],
        LabJob.Kind.BALANCE.value: [(each["mix"], each) for each in result.get("reports", [])],
    }[job.kind]
    if not (0 <= report < len(found) and 0 <= build < len(found[report][0])):
        raise NotFound("no_such_build", _("This job has no such build."))
    builds, setting = found[report]
    return builds[build]["sheet"], game_of(job).read_rules(setting["rules"])
