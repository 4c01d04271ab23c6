"""Opening a matchday, holding it for the organiser, and committing to its dice.

Call these holding the league's lock, but for `open_if_due`.
"""

import secrets
from datetime import datetime

from django.utils import timezone

from engine.season import dice
from engine.values import Json
from leagues.audit.services import record
from leagues.players.actors import OPERATOR, Actor
from leagues.seasons.models import DiceSecret, League, Stage
from leagues.seasons.selectors.leagues import league_afresh
from leagues.seasons.selectors.matchdays import deadline_from
from leagues.seasons.services.doubts import check_on_opening
from leagues.seasons.services.row_lock import league_lock


def open_if_due(stage: Stage) -> None:
    with league_lock(stage.league_id) as league:
        open_next_stage(league, OPERATOR)


def open_next_stage(league: League, actor: Actor) -> None:
    """Open the next matchday of the first unfinished stage, if its time has come."""
    stage, now = _first_unfinished(league), timezone.now()
    if stage and stage.state == Stage.State.WAITING and not (stage.opens_at and now < stage.opens_at):
        as_given = stage.deadline if stage.matchday == 1 else None
        _open(stage, actor, deadline_from(stage, stage.matchday, now) or as_given, now)


def open_again(league: League, actor: Actor, deadline: datetime | None) -> None:
    """Open a matchday whose lock was voided. It keeps its `deadline` if that is still ahead."""
    stage, now = _first_unfinished(league), timezone.now()
    assert stage
    kept = deadline if deadline and deadline > now else None
    _open(stage, actor, kept or deadline_from(stage, stage.matchday, now), now)


def _first_unfinished(league: League) -> Stage | None:
    """Read afresh, with its league's other stages, since its caller has just changed them."""
    stages = league_afresh(league.pk).recent_stages
    return next((stage for stage in stages if stage.state != Stage.State.FINISHED), None)


def _open(stage: Stage, actor: Actor, deadline: datetime | None, now: datetime) -> None:
    stage.state, stage.opened_at, stage.deadline = Stage.State.OPEN, now, deadline
    stage.hold = Stage.Hold.DEADLINE_MISSED if deadline and deadline <= now else ""  # Nobody had a chance.
    details = {"deadline": deadline, "hold": stage.hold, **_commit_to_dice(stage)}
    stage.save()
    record(stage.league.trail_id, actor, "stage.opened", **stage.which(), **details)
    check_on_opening(stage, actor)
    if stage.hold:
        hold_stage(stage, stage.hold)


def close_again(row: Stage, deadline: datetime | None) -> None:
    """Have an open stage wait, since the lock before it was voided."""
    row.state, row.hold, row.opened_at, row.dice, row.deadline = Stage.State.WAITING, "", None, None, deadline
    row.doubts.all().delete()
    row.save()


def hold_stage(stage: Stage, reason: str) -> None:
    stage.hold = reason
    stage.save(update_fields=["hold"])
    record(stage.league.trail_id, OPERATOR, "stage.held", **stage.which(), reason=reason)


def _commit_to_dice(stage: Stage) -> Json:
    """Sets `stage.dice` without saving, and returns what the trail's record gains."""
    if not stage.game.has_dice:
        return {}
    stated, secret = stage.league.stated_seed or None, None
    if not stated:
        secret = secrets.token_hex(32)
        DiceSecret.objects.update_or_create(stage=stage, defaults={"value": secret})
    stage.dice = dice.at_opening(secret, stated)
    return {"dice": stage.dice}
