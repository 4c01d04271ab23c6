"""Keeping a page up to date: it asks again and again until the stage is no longer as it showed it."""

from dataclasses import dataclass
from math import ceil

from django.utils import timezone

from leagues.matches.selectors.progress import Progress, progress_of
from leagues.seasons.models import Stage
from leagues.web.caching.state import COUNTED_SECONDS

_BUSY_SECONDS = 2
_QUIET_SECONDS = COUNTED_SECONDS


@dataclass(frozen=True)
class Poll:
    """A page is out of date once `seen` differs. `seconds` is the wait before asking; None if all is over."""

    stage: Stage
    progress: Progress
    due: bool
    seen: str
    seconds: int | None


def watch(stage: Stage) -> Poll:
    is_open = stage.state == Stage.State.OPEN
    left = (stage.deadline - timezone.now()).total_seconds() if is_open and stage.deadline else None
    due, rated = left is not None and left <= 0, bool(stage.finished_at) and stage.is_rated
    is_challenged = (
        bool(stage.challenged_at and stage.challenged_at <= timezone.now()) and stage.league.lock_on_challenge
    )
    seconds: int | None
    if stage.state == Stage.State.CANCELLED or rated:
        seconds = None
    elif stage.state == Stage.State.PLAYING or stage.finished_at or is_challenged:
        seconds = _BUSY_SECONDS
    elif left is not None and not stage.hold:
        seconds = max(_BUSY_SECONDS, min(ceil(left), _QUIET_SECONDS))
    else:
        seconds = _QUIET_SECONDS
    state = f"{stage.state}-{stage.matchday}-{stage.times_voided}"
    seen = f"{state}-{stage.hold}-{due:d}{rated:d}{bool(stage.error):d}"
    return Poll(stage, progress_of(stage), due, seen, seconds)
