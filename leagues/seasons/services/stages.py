"""Opening a stage, changing its settings and times, and keeping the secret of its dice.

Each sets `stage.dice` without saving, and returns what the trail's record gains.
"""

import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Any
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext as _

from engine.season import dice
from engine.stages import PLAN_KEYS, check_sequence, read_plan, write_plan
from engine.text.remarks import IllegalError, InputError, Remark, located
from engine.values import Json
from leagues.audit.services import record
from leagues.errors import Conflict, invalid
from leagues.names import find_named
from leagues.players.actors import OPERATOR, Actor
from leagues.seasons.models import DiceSecret, League, Stage
from leagues.seasons.selectors.leagues import get_stage, require_live, require_organiser
from leagues.seasons.services.doubts import check_on_opening, minding_settings
from leagues.seasons.services.eligibility import require_within_limits
from leagues.seasons.services.row_lock import league_lock
from leagues.seasons.settings import STAGE_COLUMNS, STAGE_SETTINGS, Special, Time, apply, settings_of
from leagues.seasons.times import read_deadline, read_duration, read_time

_AS_GIVEN = [
    key
    for key, setting in STAGE_SETTINGS.items()
    if not setting.is_of_the_plan and not isinstance(setting.type, Time | Special)
]


def lasting_settings(stage: Stage) -> Json:
    """As the API takes them, but for its times and seeds, which belong to one season."""
    return {**settings_of(stage, _AS_GIVEN), **stage.plan_settings}


def configure_stage(stage: Stage, given: Mapping[str, Any]) -> dict[str, Json]:
    """Apply settings as the API takes them, without saving; returns what changed.

    Whatever could stop the stage from finishing later is refused now.
    """
    settings = {key: value for key, value in given.items() if key in _AS_GIVEN}
    problems: list[Remark] = []
    with located(gather=problems):
        settings["plan_settings"] = _plan_settings(stage, given)
    if given.get("budget") is not None:
        with located(gather=problems):
            stage.game.read_rules({"budget": given["budget"]})
    if "seeds" in given:
        with located("seeds", gather=problems):
            settings["seeds"] = _seeds(stage.league, given["seeds"])
    if "opens_at" in given:
        with located("opens_at", gather=problems):
            settings["opens_at"] = (
                read_time(given["opens_at"], stage.league.time_zone) if given["opens_at"] else None
            )
    if "deadline" in given:
        with located("deadline", gather=problems):
            settings |= _deadline(stage, given["deadline"])
    changed = apply(stage, settings, STAGE_COLUMNS)
    if stage.opens_at and stage.deadline and stage.deadline <= stage.opens_at:
        problems.append(
            Remark("closes_before_opening", _("The deadline must come after the opening."), ("deadline",))
        )
    if problems:
        raise IllegalError(problems)
    return changed


def _plan_settings(stage: Stage, given: Mapping[str, Any]) -> Json:
    """Only what the organiser chose, so that a change of format brings its own defaults."""
    new = {key: given[key] for key in PLAN_KEYS if key in given}
    still_apply = write_plan(read_plan({"format": new["format"]})) if "format" in new else PLAN_KEYS
    kept = {key: value for key, value in stage.plan_settings.items() if key in still_apply}
    chosen = {key: value for key, value in (kept | new).items() if value is not None}
    tidy = write_plan(read_plan(chosen))
    return {key: tidy[key] for key in chosen}


def _seeds(league: League, names: Sequence[str]) -> list[int]:
    entries = league.entries.exclude(name_key=None).values_list("name", "pk") if league.pk else ()
    return find_named(names, dict(entries))


def _deadline(stage: Stage, text: str | None) -> Json:
    deadline, duration = read_deadline(text, stage.league.time_zone) if text else (None, None)
    if duration and stage.opened_at:
        deadline = duration.after(stage.opened_at, stage.league.time_zone)
    return {"deadline": deadline, "duration": duration and str(duration)}


def change_stage(*, stage: Stage, actor: Actor, reason: str = "", **settings: Any) -> Stage:
    require_organiser(actor, stage.league)
    with league_lock(stage.league_id) as league, minding_settings(league, actor):
        require_live(league)
        stage = get_stage(league, stage.number)
        if stage.is_locked:
            raise Conflict("stage_locked", _("This stage has locked, so its settings cannot change."))
        changed = configure_stage(stage, settings)
        if "opens_at" in changed and stage.opened_at:
            raise Conflict("stage_open", _("This stage has opened already."), "opens_at")
        if "deadline" in changed:
            # An earlier deadline would make sheets late that have been acknowledged.
            if stage.deadline and stage.deadline <= timezone.now():
                message = _("That deadline has passed; a duration counts from the opening. Give a later one.")
                raise invalid("deadline_in_the_past", message, "deadline")
            changed |= apply(stage, {"hold": ""}, ["hold"])
        if "plan_settings" in changed:
            check_sequence([each.plan for each in league.stages.all()], stage.game.largest_group)
            require_within_limits(league)
        if changed:
            stage.save()
            record(
                league.trail_id, actor, "stage.changed", stage=stage.number, changes=changed, reason=reason
            )
            open_next_stage(league, actor)
    return get_stage(League.objects.prefetch_related("stages").get(pk=league.pk), stage.number)


def open_if_due(stage: Stage) -> None:
    with league_lock(stage.league_id) as league:
        open_next_stage(league, OPERATOR)


def open_next_stage(league: League, actor: Actor) -> None:
    """Open the first unfinished stage, if its time has come. Call it holding the league's lock."""
    stage, now = league.stages.exclude(state=Stage.State.FINISHED).first(), timezone.now()
    if stage is None or stage.state != Stage.State.WAITING or (stage.opens_at and now < stage.opens_at):
        return
    stage.state, stage.opened_at = Stage.State.OPEN, now
    if duration := read_duration(stage.duration or ""):
        stage.deadline = duration.after(now, league.time_zone)
    if stage.deadline and stage.deadline <= now:
        stage.hold = Stage.Hold.DEADLINE_MISSED  # Nobody has had a chance to send a sheet.
    dice = commit_to_dice(stage)
    stage.save()
    record(
        league.trail_id,
        actor,
        "stage.opened",
        stage=stage.number,
        deadline=stage.deadline,
        hold=stage.hold,
        **dice,
    )
    check_on_opening(stage, actor)
    if stage.hold:
        record(league.trail_id, OPERATOR, "stage.held", stage=stage.number, reason=stage.hold)


def commit_to_dice(stage: Stage) -> Json:
    if not stage.game.has_dice:
        return {}
    stated, secret = stage.league.stated_seed or None, None
    if not stated:
        secret = DiceSecret.objects.create(stage=stage, value=secrets.token_hex(32)).value
    stage.dice = dice.at_opening(secret, stated)
    return {"dice": stage.dice}


def reveal_dice(stage: Stage, receipts: Iterable[str]) -> Json:
    """Only once nothing can refuse the lock."""
    if stage.dice is None:
        return {}
    stated = stage.dice["stated_seed"]
    secret = None if stated else DiceSecret.objects.get(stage=stage).value
    stage.dice = dice.at_lock(secret, stated, stage.number, receipts)
    return {"dice": stage.dice}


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
