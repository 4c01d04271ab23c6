"""Changing a stage's settings and times."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from django.utils import timezone
from django.utils.translation import gettext as _

from engine.house_rules import tidy_stage_rules
from engine.stages import PLAN_KEYS, check_sequence, read_plan, write_plan
from engine.stages.settings import keys_for
from engine.text.remarks import IllegalError, InputError, Remark, located
from engine.values import Json
from leagues.audit.services import record
from leagues.errors import Conflict, invalid
from leagues.long_requests import Lane
from leagues.names import find_named
from leagues.players.actors import Actor
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.leagues import (
    get_same_stage,
    require_live,
    require_organiser,
    stage_afresh,
    wait_if_large,
)
from leagues.seasons.selectors.matchdays import recurrence_in
from leagues.seasons.services.doubts import minding_settings
from leagues.seasons.services.eligibility import minding_quota, require_within_limits
from leagues.seasons.services.opening import open_next_stage
from leagues.seasons.services.row_lock import league_lock
from leagues.seasons.services.tables import store_overall
from leagues.seasons.settings import STAGE_COLUMNS, STAGE_SETTINGS, Special, Time, apply, settings_of
from leagues.seasons.times import (
    Duration,
    Recurrence,
    read_day,
    read_deadline,
    read_time,
)

_AS_GIVEN = [
    key
    for key, setting in STAGE_SETTINGS.items()
    if not setting.is_of_the_plan and not isinstance(setting.type, Time | Special)
]


def lasting_settings(stage: Stage) -> Json:
    """As the API takes them, but for its times and seeds, which belong to one season."""
    own_rules = {"rules": stage.house_rules} if stage.house_rules else {}
    return {**settings_of(stage, _AS_GIVEN), **stage.plan_settings, **own_rules}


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
    if "rules" in given:
        with located("rules", gather=problems):
            settings["house_rules"] = tidy_stage_rules(stage.game, given["rules"], stage.league.rules)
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
    if "skip_dates" in given and not problems:
        with located("skip_dates", gather=problems):
            changed = _together(changed, apply(stage, _skipping(stage, given["skip_dates"]), STAGE_COLUMNS))
    if not problems and ("deadline" in given or "skip_dates" in changed):
        is_new = "recurrence" in settings
        changed = _together(changed, apply(stage, _next_recurrence(stage, is_new=is_new), STAGE_COLUMNS))
    if stage.opens_at and stage.deadline and stage.deadline <= stage.opens_at:
        problems.append(
            Remark("closes_before_opening", _("The deadline must come after the opening."), ("deadline",))
        )
    if problems:
        raise IllegalError(problems)
    return changed


def check_rules(stages: Iterable[Stage]) -> None:
    """A stage's own rules and its league's can each be valid, and not be so together."""
    for stage in stages:
        try:
            if stage.house_rules and stage.state not in (Stage.State.FINISHED, Stage.State.CANCELLED):
                stage.rules_to_lock()
        except InputError as error:
            message = _("The rules of '%(stage)s' cannot be laid over the league's: %(problem)s")
            values = {"stage": stage.title, "problem": error.problems[0].message}
            raise invalid("rules_clash", message % values, "rules") from None


def _plan_settings(stage: Stage, given: Mapping[str, Any]) -> Json:
    """Only what the organiser chose, so that a change of format brings its own defaults."""
    new = {key: given[key] for key in PLAN_KEYS if key in given}
    still_apply = keys_for(read_plan({"format": new["format"]}).format) if "format" in new else PLAN_KEYS
    kept = {key: value for key, value in stage.plan_settings.items() if key in still_apply}
    chosen = {key: value for key, value in (kept | new).items() if value is not None}
    tidy = write_plan(read_plan(chosen))
    return {key: tidy[key] for key in chosen if key in tidy}


def _seeds(league: League, names: Sequence[str]) -> list[int]:
    entries = league.entries.exclude(name_key=None).values_list("name", "pk") if league.pk else ()
    return find_named(names, dict(entries))


def _deadline(stage: Stage, text: str | None) -> Json:
    zone = stage.league.time_zone
    typed = read_deadline(text, zone) if text else None
    if (
        isinstance(typed, datetime)
        and stage.opened_at
        and (stage.has_matchdays or stage.recurrence or stage.plan.repeat)
    ):
        return {"deadline": typed}  # It moves this matchday alone.
    settings: Json = {"deadline": None, "duration": None, "recurrence": "", "postponed": {}}
    if isinstance(typed, Recurrence):
        return settings | {"recurrence": str(typed)}
    if isinstance(typed, Duration):
        return settings | {
            "duration": str(typed),
            "deadline": stage.opened_at and typed.after(stage.opened_at, zone),
            "skip_dates": [],
        }
    return settings | {"deadline": typed, "skip_dates": []}


def _skipping(stage: Stage, texts: Sequence[str]) -> Json:
    days, zone = sorted(set(map(read_day, texts))), ZoneInfo(stage.league.time_zone)
    recurrences = [recurrence_in(stage, int(matchday)) for matchday in (stage.matchday, *stage.postponed)]
    weekdays = {weekday for each in recurrences if each for weekday in each.weekdays}
    if days and not weekdays:
        message = _("Only a recurring deadline, such as 'Sunday 20:00', has dates to skip.")
        raise invalid("needs_recurrence", message)
    postponed = (datetime.fromisoformat(moved["deadline"]) for moved in stage.postponed.values())
    due = {deadline.astimezone(zone).date() for deadline in (stage.deadline, *postponed) if deadline}
    for day in days:
        if day.weekday() not in weekdays and day.isoformat() not in stage.skip_dates and day not in due:
            raise invalid("not_a_deadline", _("No deadline falls on %(date)s.") % {"date": day.isoformat()})
    return {"skip_dates": [day.isoformat() for day in days]}


def _next_recurrence(stage: Stage, *, is_new: bool) -> Json:
    """An open matchday moves to the next date if its recurrence `is_new`, or its own date is now skipped."""
    zone, recurrence = stage.league.time_zone, recurrence_in(stage, stage.matchday)
    if recurrence is None or stage.state != Stage.State.OPEN:
        return {}
    if is_new or stage.deadline is None:
        return {"deadline": recurrence.after(timezone.now(), zone, stage.skip_dates)}
    if stage.deadline.astimezone(ZoneInfo(zone)).date().isoformat() in stage.skip_dates:
        return {"deadline": recurrence.after(max(timezone.now(), stage.deadline), zone, stage.skip_dates)}
    return {}


def _together(first: dict[str, Json], then: dict[str, Json]) -> dict[str, Json]:
    both = first | {key: change | {"old": first.get(key, change)["old"]} for key, change in then.items()}
    return {key: change for key, change in both.items() if change["old"] != change["new"]}


def wait_to_change(stage: Stage, actor: Actor, settings: Json) -> None:
    """Some settings have every sheet checked again. A caller with a transaction of its own asks before it."""
    if settings.keys() & {"rules", "budget", "opens_at", *PLAN_KEYS}:
        require_organiser(actor, stage.league)
        wait_if_large(stage.league, Lane.CHANGES)


def change_stage(*, stage: Stage, actor: Actor, reason: str = "", **settings: Any) -> Stage:
    """A locked stage can still be renamed, and have its deadlines changed between matchdays."""
    wait_to_change(stage, actor, settings)
    with changing(stage, actor, reason) as (stage, changed):
        if stage.is_locked:
            _require_unfrozen(stage, settings)
        changed |= configure_stage(stage, settings)
        check_rules(stage.league.recent_stages)
        if "opens_at" in changed and stage.opened_at:
            raise Conflict("stage_open", _("This stage has opened already."), "opens_at")
        if "plan_settings" in changed:
            if stage.before and stage.before.plan.repeat and not stage.plan.repeat:
                message = _("This stage is one of a hill's repeats. To end the hill, remove it.")
                raise Conflict("is_a_repeat", message, "repeat")
            check_sequence([each.plan for each in stage.league.recent_stages], stage.game.largest_group)
            require_within_limits(stage.league)
    return stage_afresh(stage)


def _require_unfrozen(stage: Stage, settings: Json) -> None:
    allowed = {"name", *(("deadline", "skip_dates") if stage.state == Stage.State.OPEN else ())}
    if settings.keys() - allowed:
        if stage.has_a_lock_to_come:
            message = _(
                "This stage has locked. Only its name, and its deadlines between matchdays, can change."
            )
        else:
            message = _("This stage has locked, so only its name can change.")
        raise Conflict("stage_locked", message)


@contextmanager
def changing(stage: Stage, actor: Actor, reason: str) -> Iterator[tuple[Stage, dict[str, Json]]]:
    """Yield the stage under its league's lock, and a mapping to fill with the changes made to it."""
    require_organiser(actor, stage.league)
    with league_lock(stage.league_id) as league, minding_settings(league, actor), minding_quota(league):
        require_live(league)
        stage, changed = get_same_stage(league, stage), dict[str, Json]()
        yield stage, changed
        if "deadline" in changed:
            # An earlier deadline would make sheets late that have been acknowledged.
            if stage.deadline and stage.deadline <= timezone.now():
                message = _("That deadline has passed; a duration counts from the opening. Give a later one.")
                raise invalid("deadline_in_the_past", message, "deadline")
            changed |= apply(stage, {"hold": ""}, ["hold"])
        if changed:
            stage.save()
            record(
                league.trail_id, actor, "stage.changed", stage=stage.number, changes=changed, reason=reason
            )
            if "plan_settings" in changed and league.has_ever_locked:
                store_overall(league)  # Its default method depends on every stage's plan.
            open_next_stage(league, actor)
