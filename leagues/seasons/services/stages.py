"""Opening a stage and changing its settings. Locking and playing it belong to `leagues.matches`."""

from collections.abc import Mapping, Sequence
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from engine.remarks import IllegalError, Remark, located
from engine.stages import PLAN_KEYS, check_sequence, read_plan, write_plan
from engine.values import Json
from leagues.audit.services import record
from leagues.errors import Conflict, invalid
from leagues.names import find_named
from leagues.players.actors import OPERATOR, Actor
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.leagues import get_stage, require_live, require_organiser
from leagues.seasons.services.dice import commit_to_dice
from leagues.seasons.services.doubts import check_on_opening, minding_settings
from leagues.seasons.services.limits import require_within_limits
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
