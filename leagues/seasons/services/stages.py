"""Opening a stage and changing its settings. Locking and playing it belong to `leagues.matches`."""

from collections.abc import Mapping
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from engine.game import Json
from engine.remarks import IllegalError, Remark, located
from engine.standings import read_criteria, read_points
from leagues.audit.services import record
from leagues.errors import Conflict, invalid
from leagues.players.actors import Actor
from leagues.seasons.models import Stage
from leagues.seasons.selectors.leagues import get_stage, require_organiser
from leagues.seasons.services.changes import apply
from leagues.seasons.services.locking import league_lock
from leagues.seasons.times import read_deadline

STAGE_SETTINGS = ("name", "format", "budget", "points", "criteria", "deadline", "duration")


def configure_stage(stage: Stage, settings: Mapping[str, Any]) -> dict[str, Json]:
    """Apply settings as the API takes them, without saving; returns what changed.

    Whatever could stop the stage from finishing later is refused now.
    """
    settings = dict(settings)
    problems: list[Remark] = []
    if "deadline" in settings:
        with located("deadline", gather=problems):
            text = settings.pop("deadline")
            deadline, duration = read_deadline(text, stage.league.time_zone) if text else (None, None)
            if duration and stage.opened_at:
                deadline = stage.opened_at + duration
            settings |= {"deadline": deadline, "duration": duration}
    changed = apply(stage, settings, STAGE_SETTINGS)
    with located(gather=problems):
        read_criteria(stage.criteria)
    with located(gather=problems):
        read_points(stage.points)
    if stage.budget is not None:
        with located(gather=problems):
            stage.game.read_rules({"budget": stage.budget})
    if problems:
        raise IllegalError(problems)
    return changed


def open_stage(stage: Stage, actor: Actor) -> None:
    """Call it holding the league's lock."""
    now = timezone.now()
    stage.state, stage.opened_at = Stage.State.OPEN, now
    if stage.duration:
        stage.deadline = now + stage.duration
    if stage.deadline and stage.deadline <= now:
        stage.hold = Stage.Hold.DEADLINE_MISSED  # Nobody has had a chance to send a sheet.
    stage.save()
    record(stage.league.trail_id, actor, "stage.opened", stage=stage.number, deadline=stage.deadline)


def change_stage(*, stage: Stage, actor: Actor, **settings: Any) -> Stage:
    require_organiser(actor, stage.league)
    with league_lock(stage.league_id) as league:
        stage = get_stage(league, stage.number)
        if stage.is_locked:
            raise Conflict("stage_locked", _("This stage has locked, so its settings cannot change."))
        changed = configure_stage(stage, settings)
        if "deadline" in changed:
            # An earlier deadline would make sheets late that have been acknowledged.
            if stage.deadline and stage.deadline <= timezone.now():
                message = _("That deadline has passed. Give a later one, or lock the stage now.")
                raise invalid("deadline_in_the_past", message, "deadline")
            stage.hold = ""
        if changed:
            stage.save()
            record(league.trail_id, actor, "stage.changed", stage=stage.number, changes=changed)
    return stage
