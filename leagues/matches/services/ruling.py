"""Making a ruling. It, all that it repairs and the corrections to announce are stored in one transaction."""

from collections.abc import Container
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from engine.proof.fingerprints import fingerprint_of
from engine.results import Pairs
from engine.season import state
from engine.season.play import Lineup
from engine.season.repairs import CannotReplay, Repair, apply_ruling
from engine.stages import Format
from engine.values import Json, Played
from leagues.audit.services import record
from leagues.errors import Conflict, invalid
from leagues.matches.corrections import record_corrections, results_from
from leagues.matches.lineup_cache import compiling, place_ids_of
from leagues.matches.models import Generation, Ruling, current_ids
from leagues.matches.models.matches import IDS_PER_STAGE
from leagues.matches.previews import Outcome, effects_of
from leagues.matches.ruling_requests import read_ruling
from leagues.matches.selectors.rulings import disqualifications_of, recorded_rulings_of
from leagues.matches.selectors.whole_season import load_whole_season
from leagues.matches.services.finish import record_fingerprint, store_ending
from leagues.matches.store import write_matches
from leagues.players.actors import OPERATOR, Actor
from leagues.seasons.models import Entry, League, Stage
from leagues.seasons.selectors.agenda import coming_stage
from leagues.seasons.selectors.leagues import get_league, get_stage, require_organiser, trail_of
from leagues.seasons.services.doubts import minding_histories
from leagues.seasons.services.eligibility import require_quota, require_room
from leagues.seasons.services.hill import RECENT_REPEATS
from leagues.seasons.services.lineups import store_earned, store_repair
from leagues.seasons.services.row_lock import league_lock
from leagues.seasons.services.tables import store_disqualifications, store_overall

MOST_RULINGS = 1000
_WORK_OF_A_RULING, _WORK_OF_A_PLACE = 50_000, 200
_WORK_TO_READ_A_MATCH, _WORK_OF_A_NEW_MATCH = 3, 20
_WORK_TO_PAIR, _WORK_TO_TRACE = 200, 50  # For each entrant, in each round that has a new match.

# Repairs rest on the stages, their rulings, and the status and owner of whoever could be brought through.
_UPSETS_A_REPAIR = (
    *("stage.locked", "matchday.finished", "stage.finished", "ruling.made"),
    *("stage.voided", "stage.added", "stage.removed"),
    *("entry.withdrawn", "entry.returned", "entry.approved", "entry.rejected", "entry.claimed"),
    *("entry.renamed", "entry.suspended", "entry.reinstated", "league.masked", "league.unmasked"),
)


class TooLong(Exception):
    """A ruling needs more than its `Allowance`. Nothing has been stored."""


class Pace:
    """How a ruling goes about its work. This one does it all, however long that takes."""

    def begin(self, stage: Stage) -> None:
        """The ruling is sound, and is about to be worked out."""

    def play(self, lineup: Lineup, pairs: Pairs) -> Played:
        return lineup.play(pairs)


class Allowance(Pace):
    """Raises `TooLong` before any work that would pass so many microseconds, by estimate."""

    def __init__(self, work: int) -> None:
        self._left = work

    def begin(self, stage: Stage) -> None:
        self._spend(work_to_repair(stage))

    def play(self, lineup: Lineup, pairs: Pairs) -> Played:
        self._spend(work_of_round(lineup, pairs, lineup.game.work(lineup.rules)))
        return lineup.play(pairs)

    def _spend(self, work: int) -> None:
        self._left -= work
        if self._left < 0:
            raise TooLong


def work_to_repair(stage: Stage) -> int:
    """About the microseconds that a ruling takes before it plays anything: it reads the whole season."""
    places = sum(each.entrants * each.last_locked for each in stage.league.recent_stages)
    places += 0 if stage.league.is_a_hill else stage.league.entries.count()
    return _WORK_OF_A_RULING + _WORK_OF_A_PLACE * places + _WORK_TO_READ_A_MATCH * stage.planned


def work_of_round(lineup: Lineup, pairs: Pairs, each: int) -> int:
    """About the microseconds to find those new matches and store them, if `each` result takes so many."""
    pairing = len(lineup.entries) * (_WORK_TO_PAIR if lineup.plan.format is Format.SWISS else _WORK_TO_TRACE)
    return pairing + len(pairs) * (each + _WORK_OF_A_NEW_MATCH)


def make_ruling(
    *,
    stage: Stage,
    actor: Actor,
    kind: str,
    reason: str,
    replay_later: bool = False,
    dry_run: bool = False,
    previewed: int | None = None,
    pace: Pace | None = None,
    **asked: Any,
) -> Outcome:
    """`asked` holds the keys of its kind (see `ruling_requests.KEYS`). With `dry_run`, only preview it.

    `previewed` is the `basis` of a preview. If the league has moved since, this is only a preview too.
    """
    require_organiser(actor, stage.league)
    basis = _basis(stage.league)  # Before anything that the repairs rest on is read.
    stage = get_stage(get_league(actor, stage.league.slug), stage.number)
    if not reason.strip():
        raise invalid("required", _("A ruling needs a reason."), "reason")
    if not stage.takes_rulings:
        message = _(
            "Rulings are made on a finished stage, or between matchdays. "
            "Before it locks, reject an entry to keep it out."
        )
        raise Conflict("stage_not_finished", message)
    if stage.is_settled:
        message = _("A ruling reaches only the last %(count)d repeats of a hill. This stage is settled.")
        raise Conflict("stage_settled", message % {"count": RECENT_REPEATS})
    recorded_rulings = recorded_rulings_of(stage)
    if len(recorded_rulings) >= MOST_RULINGS:
        raise Conflict(
            "too_many_rulings", _("A stage takes at most %(limit)d rulings.") % {"limit": MOST_RULINGS}
        )
    ruling = Ruling(
        stage=stage, number=len(recorded_rulings) + 1, kind=kind, reason=reason, made_by=actor.player
    )
    ruling.details = read_ruling(stage, recorded_rulings, kind, asked)
    disqualified = disqualifications_of(stage.league, ruling)
    _require_room_to_return(stage.league, disqualified)
    season, repairs = _work_out(ruling, pace or Pace())
    outcome = Outcome(ruling, effects_of(ruling, basis, season, repairs))
    rows = [get_stage(stage.league, repair.stage.number) for repair in repairs]
    if dry_run or previewed not in (None, basis):
        return outcome
    if len(repairs) > 1 and not replay_later:
        message = _(
            "This changes who plays in '%(stage)s', which has locked. Agree to replay later stages, and it "
            "is played again with its frozen sheets and the last revealed sheet of anyone newly through."
        )
        raise Conflict("later_stage_locked", message % {"stage": rows[1].title}, "replay_later")

    fingerprints = [fingerprint_of(repair.ending) for repair in repairs]
    with league_lock(stage.league_id) as league, minding_histories(league, actor):
        if _basis(league) != basis:
            raise Conflict("league_moved", _("The league changed while this was worked out. Send it again."))
        _require_room_to_return(league, disqualified)  # Somebody may have entered meanwhile.
        announced = results_from(league, stage.number)
        ruling.made_at = timezone.now()
        ruling.save()
        details = {"stage": stage.number, "number": ruling.number, "kind": kind, "reason": reason}
        record(league.trail_id, actor, "ruling.made", **details, details=ruling.details)
        store_disqualifications(league, {e: (by.stage.number, by.reason) for e, by in disqualified.items()})
        for row, repair, fingerprint in zip(rows, repairs, fingerprints, strict=True):
            _store(row, repair, actor, fingerprint)
        store_earned(league, season)
        league = get_league(OPERATOR, league.slug)
        if any(repair.replayed for repair in repairs):
            require_quota(league)
        store_overall(league)
        record_corrections(league, actor, ruling, announced)
    return Outcome(ruling, outcome.effects | {"is_made": True})


def _basis(league: League) -> int:
    upsets = trail_of(league).filter(action__in=_UPSETS_A_REPAIR)
    return upsets.order_by("number").values_list("number", flat=True).last() or 0


def _work_out(ruling: Ruling, pace: Pace) -> tuple[state.Season, list[Repair]]:
    """Return the season as the ruling would leave it, and its repairs. Nothing is stored."""
    pace.begin(ruling.stage)
    league = ruling.stage.league
    rows = {row.number: row for row in league.recent_stages}
    season, matches_of = load_whole_season(league)

    stage = season.stage(ruling.stage.number)
    try:
        repairs = apply_ruling(season, stage, ruling.kind, ruling.details, matches_of, compiling, pace.play)
    except CannotReplay as refusal:
        if (later := rows[refusal.stage.number]).finished_at:
            message = _(
                "This would leave '%(stage)s' with too few entrants. Disqualify from that stage instead."
            )
            raise Conflict("too_few_entrants", message % {"stage": later.title}) from None
        message = _(
            "This would change who plays in '%(stage)s', which is being played. Try again when it is over."
        )
        raise Conflict("later_stage_playing", message % {"stage": later.title}) from None
    return season, repairs


def _require_room_to_return(league: League, disqualified: Container[int]) -> None:
    """A disqualified entry takes no room, so another may have taken its place in the league."""
    if coming_stage(league) is None:
        return
    for entry in (
        league.entries.disqualified().filter(withdrawn_at=None).exclude(status=Entry.Status.REJECTED)
    ):
        if entry.pk in disqualified:
            continue
        try:
            require_room(league, entry.owner, by_organiser=True)
        except Conflict as conflict:
            if conflict.problems[0].code != "already_entered":
                raise
            message = _(
                "The owner of '%(name)s' has entered again, and may have no more entries. "
                "Reject the newer entry, or allow more entries per player."
            )
            raise Conflict("already_entered", message % {"name": entry.name}) from None


def _store(row: Stage, repair: Repair, actor: Actor, fingerprint: Json) -> None:
    stage = repair.stage
    if stage.stored >= IDS_PER_STAGE:
        raise Conflict("too_many_matches", _("This stage has been replayed too often to hold more matches."))
    first_id = current_ids(row).stop
    store_repair(row, repair)
    Generation.begin(row)
    write_matches(row, first_id, repair.fresh, place_ids_of(row))
    store_ending(row, stage, repair.ending, repair.recounted)
    if repair.replayed:
        record(row.league.trail_id, actor, "stage.replayed", **repair.record())
    else:
        record(row.league.trail_id, actor, "stage.repaired", **repair.record())
    record_fingerprint(row.league, stage, actor, fingerprint)
