"""Locking a matchday, by hand, at its deadline or for a challenger. That reveals its lineup's sheets."""

import logging
import time
from collections.abc import Callable
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from engine.season import state
from engine.season.lineup import changes_the_hill, lock
from engine.text.remarks import InputError
from leagues.audit.services import record
from leagues.errors import Conflict, invalid
from leagues.jobs.sweeping import each_apart
from leagues.long_requests import Lane, wait_for_turn
from leagues.matches.models import Advance, Generation, Rating, Sweep
from leagues.matches.services.listening import sheets_may_be_waiting, sweep_listeners, was_missed
from leagues.players.actors import OPERATOR, Actor
from leagues.seasons.models import Entry, League, Stage
from leagues.seasons.selectors.hill import contenders_in
from leagues.seasons.selectors.leagues import (
    get_same_stage,
    get_stage,
    require_live,
    require_organiser,
    wait_if_large,
)
from leagues.seasons.selectors.matchdays import matchdays_of
from leagues.seasons.selectors.season import add_sealed_sheets, load_season
from leagues.seasons.selectors.series import order_carried_in
from leagues.seasons.selectors.tables import table_of
from leagues.seasons.services.doubts import left_no_time, notice_ends, why_too_soon
from leagues.seasons.services.eligibility import require_quota
from leagues.seasons.services.hill import mark_past_repeats, miss_deadline, put_off_challenge
from leagues.seasons.services.lineups import store_lock
from leagues.seasons.services.opening import open_if_due
from leagues.seasons.services.row_lock import league_lock
from leagues.seasons.services.stage_list import add_repeat

logger = logging.getLogger(__name__)

# An organiser's lock looks this often for sheets that came before it. A silent process gets fewer looks.
_LOOKS, _LOOKS_FOR_THE_SILENT, _SECONDS_BETWEEN_LOOKS = 150, 30, 0.1


_QUOTA_WAIT = timedelta(hours=1)


class TooFewEntrants(Conflict):
    pass


def lock_stage(*, stage: Stage, actor: Actor, matchday: int | None = None, confirm: bool = False) -> Stage:
    """Lock on an organiser's word. Asking again changes nothing, so one of several matchdays must be named.

    Soon after a change that can make sheets illegal, they must `confirm` it.
    """
    require_organiser(actor, stage.league)
    if (matchday or 1) > stage.last_locked:
        wait_for_turn(Lane.WAITS)  # Not in `CHANGES`, where a roster that it waits for may be queued.
        _wait_for_earlier_sheets(stage, actor)
        wait_if_large(stage.league, Lane.CHANGES)
    with league_lock(stage.league_id) as league:
        stage = get_same_stage(league, stage)
        if matchday is None and matchdays_of(stage) > 1:
            message = _("This stage has several matchdays. Say which to lock; the next is %(number)d.")
            raise invalid("required", message % {"number": stage.matchday}, "matchday")
        if (matchday := matchday or 1) <= stage.last_locked:
            return stage
        require_live(league)
        if (stage.state, stage.matchday) != (Stage.State.OPEN, matchday):
            message = _("'%(stage)s' has not opened yet.")
            if matchday > matchdays_of(stage):
                message = _("This stage has no matchday %(number)d.")
            raise Conflict(
                "stage_not_open", message % {"stage": stage.title_of(matchday), "number": matchday}
            )
        if not confirm and (question := why_too_soon(stage, actor)):
            raise question
        try:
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
        with transaction.atomic():  # Not `league_lock`, which a keyed request would go on holding.
            League.objects.select_for_update(no_key=True).filter(pk=stage.league_id).first()
            found = Stage.objects.filter(pk=stage.pk).values_list("state", "deadline").first()
        now_in, deadline = found or (None, None)
        closed_at = min(asked_at, deadline or asked_at)
        if now_in != Stage.State.OPEN or not sheets_may_be_waiting(
            stage.league.slug, closed_at, count_the_silent=look < _LOOKS_FOR_THE_SILENT
        ):
            return
        time.sleep(_SECONDS_BETWEEN_LOOKS * min(1, (look + 1) / 10))  # One process reports at once.
    message = _("Sheets that arrived in time may still be waiting their turn. Lock again in a moment.")
    raise Conflict("sheets_waiting", message)


def lock_if_due(stage: Stage) -> None:
    """Lock at the deadline, or leave the stage to its organiser and say why. A hill waits for its next."""
    with league_lock(stage.league_id) as league:
        stage, now = get_same_stage(league, stage), timezone.now()
        if stage.state != Stage.State.OPEN or stage.hold or not stage.deadline or now < stage.deadline:
            return
        if league.taken_down_at or sheets_may_be_waiting(league.slug, stage.deadline):
            return
        if was_missed(league.slug, stage.deadline):
            cause: str | None = Stage.Hold.DEADLINE_MISSED
        else:
            cause = Stage.Hold.TOO_SOON_AFTER_A_CHANGE if left_no_time(stage) else _try_to_lock(stage)
        if cause:
            miss_deadline(stage, cause)


def lock_if_challenged(stage: Stage) -> None:
    """Lock a repeat for its challenger, once owners have had their time to mend sheets after a change."""
    with league_lock(stage.league_id) as league:
        stage = get_same_stage(league, stage)
        if stage.state != Stage.State.OPEN or not (league.lock_on_challenge and stage.challenged_at):
            return
        if league.taken_down_at or sheets_may_be_waiting(league.slug, stage.challenged_at):
            return
        if (ends := notice_ends(stage, OPERATOR)) and ends > timezone.now():
            put_off_challenge(stage, ends)
        elif cause := _try_to_lock(stage):
            put_off_challenge(stage, timezone.now() + _QUOTA_WAIT if cause == "match_quota" else None)


def _try_to_lock(stage: Stage) -> str | None:
    """Return the code of any refusal."""
    try:
        _lock(stage, OPERATOR)
    except Conflict as refusal:
        return refusal.problems[0].code
    return None


def _lock(row: Stage, actor: Actor) -> None:
    """If it refuses, it has stored nothing."""
    league, entries = row.league, contenders_in(row)
    last = row if row.is_locked else row.before
    season = load_season(league, entries, tables=[last] if last else [])
    stage = season.stage(row.number)
    if row.number == 1 and not row.is_locked:
        season.carried_in = order_carried_in(league)
    if not row.is_locked and (divided := season.divisions_before(stage)):
        divided.table = dict(table_of(get_stage(league, divided.number)))
    unseal = add_sealed_sheets(row, stage, season.entries)
    lock(season, stage, unseal)
    if hill := season.hill_before(stage):
        if not changes_the_hill(season, hill, stage):
            message = _("Nothing has changed since the hill was last played. It waits for a challenger.")
            raise Conflict("nothing_changed", message)
        require_quota(league)  # A change of rules brings a repeat, and no entry is checked for it.
    if row.matchday == 1:  # No later round waits for anyone.
        _require_enough(row, stage)
    store_lock(row, season, unseal, actor)
    if row.matchday == 1:
        Generation.begin(row)
    if row.plan.repeat:
        add_repeat(row)
        mark_past_repeats(league)
    Rating.objects.filter(stage=row).delete()
    logger.info("Stage locked", extra={"league": league.slug, "stage": row.pk, "matches": row.total})
    Advance.start(row)  # A worker goes on from here, in leagues/matches/services/play.py.


def _require_enough(row: Stage, stage: state.Stage) -> None:
    # No count of legal sheets is given: with a change of rules, it would tell what sealed sheets hold.
    sitting_out = list(stage.today.absences.values()).count(state.ILLEGAL_SHEET)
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


def keep_deadlines() -> None:
    before = Stage.objects.filter(league=OuterRef("league"), number__lt=OuterRef("number"), finished_at=None)
    to_open = Stage.objects.filter(~Exists(before), state=Stage.State.WAITING, opens_at__lte=timezone.now())
    _for_each(to_open, open_if_due, "Stage could not open")
    sweep_listeners()
    to_lock = Stage.objects.filter(state=Stage.State.OPEN, hold="", deadline__lte=timezone.now())
    _for_each(to_lock, lock_if_due, "Stage could not lock")
    challenged = Stage.objects.filter(state=Stage.State.OPEN, challenged_at__lte=timezone.now())
    _for_each(challenged.filter(league__lock_on_challenge=True), lock_if_challenged, "Stage could not lock")
    # Not `update_or_create`: a scheduler that froze in its transaction would hold up the spare.
    if not Sweep.objects.update(at=timezone.now()):
        Sweep.objects.get_or_create(pk=1, defaults={"at": timezone.now()})


def _for_each(stages: QuerySet[Stage], step: Callable[[Stage], None], failure: str) -> None:
    due = stages.filter(league__taken_down_at=None).in_bulk()
    each_apart(due, lambda stage_id: step(due[stage_id]), failure, "stage")
