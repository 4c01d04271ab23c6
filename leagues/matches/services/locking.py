"""Locking a stage: its rules and lineup are frozen, and its sheets revealed."""

import logging
import time
from collections.abc import Iterator
from functools import partial

from django.utils import timezone
from django.utils.translation import gettext as _

from engine.remarks import InputError
from engine.season import state
from engine.season.lineup import Unseal, lock, lock_record, sheet_to_play
from leagues.audit.services import record
from leagues.errors import Conflict
from leagues.matches.lineups import add_sealed_sheets, illegal, store_places
from leagues.matches.models import Advance
from leagues.matches.services.finishing import begin_generation
from leagues.matches.services.listening import sheets_may_be_waiting, was_missed
from leagues.players.actors import OPERATOR, Actor
from leagues.seasons.models import Absence, Entry, Stage
from leagues.seasons.selectors.leagues import get_stage, require_live, require_organiser
from leagues.seasons.selectors.season import load_season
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
    _wait_for_earlier_sheets(stage, actor)
    with league_lock(stage.league_id) as league:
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


def _wait_for_earlier_sheets(stage: Stage, actor: Actor) -> None:
    """Return once each sheet that arrived in time and before this request is answered. Hold no lock."""
    asked_at = actor.arrived_at or timezone.now()
    for look in range(_LOOKS):
        now_in, deadline = Stage.objects.values_list("state", "deadline").get(pk=stage.pk)
        closed_at = min(asked_at, deadline or asked_at)
        if now_in != Stage.State.OPEN or not sheets_may_be_waiting(
            stage.league.slug, closed_at, count_the_silent=look < _LOOKS_FOR_THE_SILENT
        ):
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


def _lock(row: Stage, actor: Actor) -> None:
    league = row.league
    season = load_season(league, league.entries.all(), tables=[row.before] if row.before else [])
    stage = season.stage(row.number)
    unseal = add_sealed_sheets(row, stage, league.entries.all())
    lock(season, stage, unseal)
    _require_enough(row, stage)

    store_places(row, stage, stage.seats)
    Absence.objects.bulk_create(_absences(row, season, unseal))
    row.state, row.hold, row.locked_at = Stage.State.PLAYING, "", timezone.now()
    row.rules, row.rules_version = stage.matchday.rules, stage.versions[0]
    row.frozen_plan = stage.settings["plan_settings"]
    row.entrants, row.total = len(stage.seats), stage.plan.total(len(stage.seats))
    dice = reveal_dice(row, (place.receipt for place in stage.matchday.places.values()))
    begin_generation(row)
    record(league.trail_id, actor, "stage.locked", **lock_record(stage), **dice)
    logger.info("Stage locked", extra={"league": league.slug, "stage": row.pk, "matches": row.total})
    Advance.start(row)


def _absences(row: Stage, season: state.Season, unseal: Unseal) -> Iterator[Absence]:
    stage = season.stage(row.number)
    day, game, rules = stage.matchday, season.game_of(stage), season.rules_of(stage)
    histories = season.histories() if state.ILLEGAL_SHEET in day.absences.values() else {}
    for entry, reason in day.absences.items():
        if reason == state.ILLEGAL_SHEET:
            sent = unseal(entry) if entry in day.sent else None
            check = partial(sheet_to_play, game, sent, histories[entry], rules, season.growth)
            yield illegal(row, entry, check, at_lock=True)
        else:
            yield Absence(stage=row, entry_id=entry, reason=reason)


def _require_enough(row: Stage, stage: state.Stage) -> None:
    # No count of legal sheets is given: with a change of rules, it would tell what sealed sheets hold.
    sitting_out = list(stage.matchday.absences.values()).count(state.ILLEGAL_SHEET)
    try:
        stage.plan.check_field(len(stage.seats) + sitting_out)
    except InputError as error:
        message = str(error)
    else:
        if len(stage.seats) >= stage.plan.smallest_field:
            return
        message = _("Too few of the sheets are legal under the present rules, so '%(stage)s' stays open.")
        message %= {"stage": row.title}
    if waiting := row.league.entries.taking_room().filter(status=Entry.Status.PENDING).count():
        message += " " + _("Entries that await approval, and would sit out: %(waiting)s.") % {
            "waiting": waiting
        }
    raise TooFewEntrants("too_few_entrants", message)
