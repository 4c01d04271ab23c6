"""Taking back a league's latest lock. Its matchday opens again, and its results stay on the record."""

from typing import NamedTuple

from django.utils.translation import gettext as _

from engine.game import SECOND
from engine.proof.fingerprints import fingerprint_of
from engine.season import state
from engine.season.mending import rulings_in_the_way, void_lock
from engine.season.repairs import Repair
from engine.text.i18n import listed
from engine.values import Json
from leagues.audit.services import record
from leagues.database import snapshot
from leagues.errors import Conflict, Refusal, invalid
from leagues.long_requests import Lane
from leagues.matches.models import Generation, Rating, Ruling
from leagues.matches.models.matches import IDS_PER_STAGE
from leagues.matches.selectors.rulings import recorded_rulings_of
from leagues.matches.selectors.whole_season import load_whole_season
from leagues.matches.services.finish import record_fingerprint, store_ending
from leagues.matches.services.ruling import Allowance, TooLong, make_ruling
from leagues.players.actors import Actor
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.leagues import (
    get_same_stage,
    league_afresh,
    require_live,
    require_organiser,
    stage_afresh,
    trail_of,
    wait_if_large,
)
from leagues.seasons.selectors.notices import last_void
from leagues.seasons.services.eligibility import require_within_limits
from leagues.seasons.services.hill import mark_past_repeats
from leagues.seasons.services.lineups import store_repair, store_void
from leagues.seasons.services.opening import close_again, open_again
from leagues.seasons.services.row_lock import league_lock
from leagues.seasons.services.stage_list import keep_out_the_gone
from leagues.seasons.services.stages import check_rules
from leagues.seasons.services.tables import store_overall

MOST_VOIDS = 100
WORK_TO_UNDO = 5 * SECOND


class _Voided(NamedTuple):
    """A season as a void leaves it, worked out from the trail as far as `basis`."""

    basis: int
    season: state.Season
    repair: Repair | None
    fingerprint: Json


def void_stage(*, stage: Stage, actor: Actor, reason: str, matchday: int | None = None) -> Stage:
    """Rulings that rest on the lock are undone first. To go on back from a void, name the `matchday`."""
    require_organiser(actor, stage.league)
    if not reason.strip():
        raise invalid("required", _("Voiding a lock needs a reason."), "reason")
    wait_if_large(stage.league, Lane.CHANGES)
    voided = _work_out_ahead(stage, reason, matchday)
    with league_lock(stage.league_id) as league:
        row = get_same_stage(league, stage)
        require_voidable(row, matchday)
        _undo_rulings(row, actor, reason)
        row = stage_afresh(row)
        deadline = row.matchdays.get(number=row.last_locked).deadline
        if voided and voided.basis != _basis(league):
            voided = None
        _store(row, voided or _work_out(row, reason), actor, reason)
        del voided  # Opening loads every entry's history, and the two together would double the memory.
        open_again(row.league, actor, deadline)
        league = stage_afresh(row).league
        check_rules(league.recent_stages)
        keep_out_the_gone(league, actor)
        require_within_limits(league)
    return stage_afresh(row)


def require_voidable(stage: Stage, matchday: int | None) -> None:
    require_live(stage.league)
    latest = stage.league.last_to_lock
    if not stage.is_locked:
        raise Conflict("stage_not_locked", _("This stage has no lock to take back."))
    if latest and (latest, latest.last_locked) != (stage, matchday or stage.last_locked):
        message = _("Only the latest lock can be taken back, which is that of '%(stage)s'.")
        raise Conflict("not_the_latest_lock", message % {"stage": latest.title_of(latest.last_locked)})
    if stage.state == Stage.State.PLAYING:
        raise Conflict("stage_playing", _("Its matches are being played. Void the lock once they are over."))
    if matchday is None and last_void(stage):  # Or a request that is sent twice would take two back.
        message = _("That lock is voided already. To void matchday %(number)d as well, name it.")
        raise Conflict("already_voided", message % {"number": stage.last_locked}, "matchday")
    if stage.times_voided >= MOST_VOIDS or stage.planned + stage.total >= IDS_PER_STAGE:
        raise Conflict("too_many_voids", _("This stage has been voided too often to hold more matches."))


def rulings_to_undo(stage: Stage) -> list[int]:
    """Newest first."""
    return rulings_in_the_way(stage.plan, stage.last_locked, recorded_rulings_of(stage))[::-1]


def _undo_rulings(stage: Stage, actor: Actor, reason: str) -> None:
    """This holds the league's lock, so it is no place for long work. An undoing by itself can be a job."""
    numbers, pace = rulings_to_undo(stage), Allowance(WORK_TO_UNDO)
    try:
        for number in numbers:
            make_ruling(
                stage=stage, actor=actor, kind=Ruling.Kind.UNDO, undoes=number, reason=reason, pace=pace
            )
    except TooLong:
        message = _(
            "The rulings that rest on this lock take too long to undo along with it: %(numbers)s. "
            "Undo them first, in that order, and then void the lock."
        )
        raise Conflict("undo_rulings_first", message % {"numbers": listed(map(str, numbers))}) from None


def _basis(league: League) -> int:
    """The last record that may have changed the season. A sealed sheet is no part of that."""
    changes = trail_of(league).exclude(action="sheet.submitted")
    return changes.order_by("number").values_list("number", flat=True).last() or 0


def _work_out_ahead(stage: Stage, reason: str, matchday: int | None) -> _Voided | None:
    """Before the league's lock is taken, since on SQLite every other write waits for that."""
    with snapshot():
        try:
            row = get_same_stage(league_afresh(stage.league_id), stage)
            require_voidable(row, matchday)
        except (Refusal, League.DoesNotExist):  # It is asked again under the lock.
            return None
        return None if rulings_to_undo(row) else _work_out(row, reason)


def _work_out(row: Stage, reason: str, *, whole: bool = False) -> _Voided:
    """A void rests on no table, and nearly always on no matchday but the one before."""
    going_back = None if whole or row.last_locked <= 2 else row
    season, matches_of = load_whole_season(row.league, with_tables=False, going_back=going_back)
    repair = void_lock(season, season.stage(row.number), reason, matches_of)
    if going_back and repair and repair.recounted != {row.last_locked - 1}:
        return _work_out(row, reason, whole=True)
    return _Voided(_basis(row.league), season, repair, fingerprint_of(repair.ending) if repair else {})


def _store(row: Stage, voided: _Voided, actor: Actor, reason: str) -> None:
    league, details = row.league, row.which(row.last_locked)
    season, repair = voided.season, voided.repair
    stage = season.stage(row.number)
    for later in league.recent_stages:
        if later.number > row.number and later.state == Stage.State.OPEN:
            close_again(later, season.stage(later.number).settings["deadline"])
    store_void(row, stage)
    record(league.trail_id, actor, "stage.voided", **details, reason=reason)
    if repair:
        store_repair(row, repair)
        Generation.begin(row)
        store_ending(row, stage, repair.ending, repair.recounted)
        record_fingerprint(league, stage, actor, voided.fingerprint)
    else:
        row.verdicts.all().delete()
        Rating.objects.filter(stage=row).delete()
    mark_past_repeats(league)
    store_overall(league)
