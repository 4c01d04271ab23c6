"""Locking a stage: its rules and lineup are frozen, and its sheets revealed."""

import json
import logging
import time
from collections.abc import Iterator
from contextlib import contextmanager
from operator import attrgetter

from django.utils import timezone
from django.utils.translation import gettext as _

from engine import digests
from engine.remarks import InputError
from engine.stages import freeze_plan
from leagues import broker
from leagues.audit.services import record
from leagues.bulk import insert_rows
from leagues.errors import Conflict
from leagues.matches.lining_up import draw_up, lineup_record
from leagues.matches.services.concluding import begin_generation
from leagues.matches.services.listening import sheets_may_be_waiting, was_missed
from leagues.players.actors import OPERATOR, Actor
from leagues.seasons.models import Absence, Entry, League, Place, Stage
from leagues.seasons.selectors.leagues import get_stage, require_live, require_organiser
from leagues.seasons.services.dice import reveal_dice
from leagues.seasons.services.doubts import left_no_time, why_too_soon
from leagues.seasons.services.row_lock import league_lock

logger = logging.getLogger(__name__)

# An organiser's lock looks this often for sheets that came before it. A silent process gets fewer looks.
_LOOKS, _LOOKS_FOR_THE_SILENT, _SECONDS_BETWEEN_LOOKS = 150, 30, 0.1


class TooFewEntrants(Conflict):
    pass


def lock_stage(*, stage: Stage, actor: Actor, confirm: bool = False) -> Stage:
    """Lock on an organiser's word. Asking again changes nothing.

    Soon after a change that can make sheets illegal, they must `confirm` it.
    """
    require_organiser(actor, stage.league)
    with _after_earlier_sheets(stage, actor) as league:
        stage = get_stage(league, stage.number)
        if not stage.is_locked:
            require_live(league)
        if stage.state == Stage.State.WAITING:
            raise Conflict("stage_not_open", _("'%(stage)s' has not opened yet.") % {"stage": stage.title})
        if not confirm and (question := why_too_soon(stage, actor)):
            raise question
        try:
            if stage.state == Stage.State.OPEN:
                _lock(stage, actor)
        except TooFewEntrants as error:
            # A refusal hints at what the sealed sheets hold, so trying one rule after another must show.
            record(league.trail_id, actor, "stage.lock_refused", stage=stage.number)
            refusal = error
        else:
            return stage
    raise refusal


@contextmanager
def _after_earlier_sheets(stage: Stage, actor: Actor) -> Iterator[League]:
    """The league's lock, once each sheet that arrived in time and before this request is answered."""
    asked_at = actor.arrived_at or timezone.now()
    for look in range(_LOOKS):
        with league_lock(stage.league_id) as league:
            stage = get_stage(league, stage.number)
            closed_at = min(asked_at, stage.deadline or asked_at)
            if stage.state != Stage.State.OPEN or not sheets_may_be_waiting(
                league.slug, closed_at, count_the_silent=look < _LOOKS_FOR_THE_SILENT
            ):
                yield league
                return
        time.sleep(_SECONDS_BETWEEN_LOOKS)
    message = _("Sheets that arrived in time may still be waiting their turn. Lock again in a moment.")
    raise Conflict("sheets_waiting", message)


def lock_if_due(stage: Stage) -> None:
    """Lock at the deadline, or leave the stage to its organiser and say why."""
    with league_lock(stage.league_id) as league:
        stage, now = get_stage(league, stage.number), timezone.now()
        if stage.state != Stage.State.OPEN or stage.hold or not stage.deadline or now < stage.deadline:
            return
        if sheets_may_be_waiting(league.slug, stage.deadline):
            return
        if was_missed(league.slug, stage.deadline):
            _hold(stage, Stage.Hold.DEADLINE_MISSED)
            return
        if left_no_time(stage):
            _hold(stage, Stage.Hold.TOO_SOON_AFTER_A_CHANGE)
            return
        try:
            _lock(stage, OPERATOR)
        except TooFewEntrants:
            _hold(stage, Stage.Hold.TOO_FEW_ENTRANTS)


def _hold(stage: Stage, reason: str) -> None:
    stage.hold = reason
    stage.save(update_fields=["hold"])
    record(stage.league.trail_id, OPERATOR, "stage.held", stage=stage.number, reason=reason)


def _lock(stage: Stage, actor: Actor) -> None:
    game, rules, plan = stage.game, stage.rules_in_force(), stage.plan
    places, absences = draw_up(stage)
    _require_enough(stage, places, absences)
    _store(places)
    Absence.objects.bulk_create(absences)
    stage.state, stage.hold = Stage.State.PLAYING, ""
    stage.locked_at = stage.woken_at = timezone.now()
    stage.rules, stage.rules_version = game.write_rules(rules), game.version
    stage.frozen_plan = freeze_plan(plan)
    stage.entrants, stage.total = len(places), plan.total(len(places))
    dice = reveal_dice(stage, (place.submission.receipt for place in places))
    begin_generation(stage)
    record(
        stage.league.trail_id,
        actor,
        "stage.locked",
        stage=stage.number,
        rules=digests.digest(stage.rules),
        rules_version=stage.rules_version,
        method=plan.method,
        lineup=lineup_record(places),
        absent=[{"entry": absence.entry_id, "reason": absence.reason} for absence in absences],
        **dice,
    )
    logger.info(
        "Stage locked", extra={"league": stage.league.slug, "stage": stage.pk, "matches": stage.total}
    )
    broker.wake(broker.ADVANCE_STAGE, [stage.pk])


def _store(places: list[Place]) -> None:
    plain = ["stage_id", "entry_id", "submission_id", "name", "seed", "group", "origin", "shared_owner"]
    plain += ["carried_over", "disqualified"]
    values = attrgetter(*plain)
    rows = [(*values(place), json.dumps(place.sheet), json.dumps(place.at_lock)) for place in places]
    insert_rows(Place, [*plain, "sheet", "at_lock"], rows)


def _require_enough(stage: Stage, places: list[Place], absences: list[Absence]) -> None:
    # No count of legal sheets is given: with a change of rules, it would tell what sealed sheets hold.
    illegal = sum(absence.reason == Absence.Reason.ILLEGAL_SHEET for absence in absences)
    try:
        stage.plan.check_field(len(places) + illegal)
    except InputError as error:
        message = str(error)
    else:
        if len(places) >= stage.plan.smallest_field:
            return
        message = _("Too few of the sheets are legal under the present rules, so '%(stage)s' stays open.")
        message %= {"stage": stage.title}
    if waiting := stage.league.entries.taking_room().filter(status=Entry.Status.PENDING).count():
        message += " " + _("Entries that await approval, and would sit out: %(waiting)s.") % {
            "waiting": waiting
        }
    raise TooFewEntrants("too_few_entrants", message)
