"""Moving deadlines that have been announced: a postponement, and a change of the league's time zone."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from enum import StrEnum
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext as _

from engine.season.state import TIMES
from engine.stages.plan import MOST_ROUNDS
from engine.text.remarks import InputError, located
from engine.values import Json
from leagues.errors import Conflict, invalid
from leagues.players.actors import Actor
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.leagues import stage_afresh
from leagues.seasons.selectors.matchdays import LEAST_OPEN, coming_deadlines, recurrence_in
from leagues.seasons.services.stages import change_stage, changing
from leagues.seasons.settings import apply
from leagues.seasons.times import (
    Recurrence,
    read_time,
    show_time,
)


def postpone(
    *,
    stage: Stage,
    actor: Actor,
    until: str,
    matchday: int | None = None,
    following: bool = False,
    reason: str = "",
) -> Stage:
    """Move a matchday's deadline later, by default the open one's. Those `following` may move as far."""
    with changing(stage, actor, reason) as (stage, changed):
        matchday, zone = matchday or stage.matchday, ZoneInfo(stage.league.time_zone)
        deadlines = coming_deadlines(stage, MOST_ROUNDS) if stage.state == Stage.State.OPEN else {}
        if matchday not in deadlines:
            message = _(
                "Matchday %(number)d has no deadline to postpone. The stage must be open, and have one."
            )
            raise Conflict("no_deadline", message % {"number": matchday}, "matchday")
        with located("until"):
            time = read_time(until, stage.league.time_zone)
        due, after = deadlines[matchday], deadlines.get(matchday + 1)
        if time <= max(due, timezone.now()):
            message = _("Give a time after %(time)s.")
            message %= {"time": show_time(max(due, timezone.now()), stage.league.time_zone)}
            raise invalid("not_later", message, "until")
        recurrence = recurrence_in(stage, matchday)
        if recurrence and time.astimezone(zone).date().isoformat() in stage.skip_dates:
            raise invalid(
                "date_skipped", _("That date is skipped. Choose another, or stop skipping it."), "until"
            )
        if not following and after and time + (LEAST_OPEN if recurrence else timedelta()) >= after:
            message = _(
                "The next matchday is due at %(time)s. Give an earlier time, or postpone all that follow."
            )
            raise invalid(
                "passes_the_next", message % {"time": show_time(after, stage.league.time_zone)}, "until"
            )

        moved = {int(number): dict(each) for number, each in stage.postponed.items()}
        settings: Json = {"deadline": time} if matchday == stage.matchday else {}
        moved.setdefault(matchday, {"recurrence": None})["deadline"] = time.isoformat()
        if following:
            by = time.astimezone(zone) - due.astimezone(zone)  # On the clock, whatever the clocks do between.
            for number in (number for number in moved if number >= matchday):
                if number > matchday:
                    later = datetime.fromisoformat(moved[number]["deadline"]).astimezone(zone) + by
                    moved[number]["deadline"] = later.astimezone(UTC).isoformat()
                if (number == matchday or moved[number]["recurrence"]) and (
                    old := recurrence_in(stage, number)
                ):
                    moved[number]["recurrence"] = str(old.shifted(by))
            if recurrence:
                settings["skip_dates"] = _skipped_then(stage, recurrence, by, due.astimezone(zone).date())
        elif after and stage.duration:  # It would otherwise count from its later opening.
            moved.setdefault(matchday + 1, {"recurrence": None, "deadline": after.isoformat()})
        settings["postponed"] = {str(number): moved[number] for number in sorted(moved)}
        changed |= apply(stage, settings, TIMES)
    return stage_afresh(stage)


def _skipped_then(stage: Stage, recurrence: Recurrence, by: timedelta, since: date) -> list[str]:
    """A week that was skipped stays so when deadlines move to another day of it."""
    if recurrence.shifted(by).weekdays == recurrence.weekdays:
        return stage.skip_dates
    days = timedelta(days=(recurrence.since_midnight + by).days % 7)
    return sorted(
        {str(day + days if day > since else day) for day in map(date.fromisoformat, stage.skip_dates)}
    )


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
    for stage in league.recent_stages:
        times = {
            "opens_at": None if stage.opened_at else stage.opens_at,
            "deadline": None if stage.duration else stage.deadline,
        }
        for setting, time in times.items():
            if time and time > now and stage.state in (Stage.State.WAITING, Stage.State.OPEN):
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


def keep_matchdays_apart(league: League, actor: Actor, reason: str) -> None:
    """On a new clock, a recurring deadline can come round again just after the open matchday's."""
    for stage in league.recent_stages:
        deadlines = list(coming_deadlines(stage, 2).values()) if stage.state == Stage.State.OPEN else []
        number = stage.matchday + 1
        if len(deadlines) == 2 and deadlines[1] - deadlines[0] < LEAST_OPEN:
            with changing(stage, actor, reason) as (held, changed):
                if recurrence := recurrence_in(held, number):
                    later = recurrence.after(deadlines[1], league.time_zone, held.skip_dates)
                    moved = held.postponed.get(str(number), {"recurrence": None})
                    postponed = held.postponed | {str(number): moved | {"deadline": later.isoformat()}}
                    changed |= apply(held, {"postponed": postponed}, TIMES)
