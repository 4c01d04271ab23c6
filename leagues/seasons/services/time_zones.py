"""What a new time zone does to the openings and deadlines that were typed on the old one's clock."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from zoneinfo import ZoneInfo

from django.utils import timezone

from engine.remarks import InputError
from leagues.errors import invalid
from leagues.players.actors import Actor
from leagues.seasons.models import League, Stage
from leagues.seasons.services.stages import change_stage


class KeepTimes(StrEnum):
    """19:00 in London is either the same `moment`, 04:00 in Tokyo, or the same `clock` time, 19:00 there."""

    MOMENT = "moment"
    CLOCK = "clock"


@dataclass(frozen=True)
class TimeInDoubt:
    """A stage's `opens_at` or `deadline`, and how it reads on the old clock and on the new."""

    stage: Stage
    setting: str
    old: datetime
    new: datetime


def times_in_doubt(league: League, old_zone: str, new_zone: str) -> list[TimeInDoubt]:
    """Return the times to come that read differently in `new_zone`. A duration's end was never typed."""
    now, zones, found = timezone.now(), (ZoneInfo(old_zone), ZoneInfo(new_zone)), []
    for stage in league.stages.all():
        times = {
            "opens_at": None if stage.opened_at else stage.opens_at,
            "deadline": None if stage.duration else stage.deadline,
        }
        for setting, time in times.items():
            if time and time > now and not stage.is_locked:
                old, new = (time.astimezone(zone).replace(tzinfo=None) for zone in zones)
                found += [TimeInDoubt(stage, setting, old, new)] if old != new else []
    return found


def keep_clock_times(times: list[TimeInDoubt], actor: Actor, reason: str) -> None:
    """Give each its old reading on the new clock. Call it holding the league's lock, with the zone saved."""
    for stage in dict.fromkeys(time.stage for time in times):
        settings = {t.setting: t.old.isoformat(timespec="seconds") for t in times if t.stage == stage}
        try:
            change_stage(stage=stage, actor=actor, reason=reason, **settings)
        except InputError as error:
            [problem, *_more] = error.problems
            raise invalid(problem.code, f"{stage.title}: {problem.message}", "keep_times") from None
