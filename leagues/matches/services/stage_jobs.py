"""What the jobs that read a whole stage share: moving it on, and rating it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from leagues.jobs.work import Work
from leagues.matches.models.jobs import StageJob
from leagues.seasons.models import Stage
from leagues.seasons.selectors.leagues import get_stage
from leagues.seasons.services.row_lock import league_lock

MATCHES_IN_A_LEASE = 1_000_000

S = TypeVar("S", bound=StageJob)


class StageWork(Work[S]):
    """Work that reads all of a stage's matches. Nobody could retry it, so it is never given up."""

    may_give_up = False

    def leases(self, job: S) -> int:
        return 1 + job.stage.planned // MATCHES_IN_A_LEASE

    def log_fields(self, job: S) -> dict[str, Any]:
        return {"stage": job.pk, "attempt": job.attempts}


@contextmanager
def unmoved(seen: Stage) -> Iterator[Stage | None]:
    """The stage under its league's lock, or None if another worker has advanced it since it was `seen`."""
    with league_lock(seen.league_id) as league:
        stage = get_stage(league, seen.number)
        now, then = ((each.generation, each.matchday, each.planned) for each in (stage, seen))
        yield stage if stage.state == Stage.State.PLAYING and now == then else None
