"""Making a ruling. It and all that it repairs are stored in one transaction."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from engine.stages.recorded_rulings import Scope, scope_of
from leagues.audit.services import record
from leagues.errors import Conflict, invalid
from leagues.matches.corrections import record_corrections, results_from
from leagues.matches.lining_up import lineup_record
from leagues.matches.loading import ids_of
from leagues.matches.models import Ruling, current_ids
from leagues.matches.models.matches import IDS_PER_STAGE
from leagues.matches.overall import OverallChange, overall_change, overall_rows
from leagues.matches.repairs import Repair, plan_repairs
from leagues.matches.ruling_requests import read_ruling
from leagues.matches.selectors.rulings import disqualifications_of, recorded_rulings_of
from leagues.matches.services.concluding import (
    begin_generation,
    record_fingerprint,
    store_ending,
    store_overall,
)
from leagues.matches.store import write_matches
from leagues.players.actors import OPERATOR, Actor
from leagues.seasons.models import Absence, Entry, League, Place, Stage
from leagues.seasons.selectors.agenda import coming_stage
from leagues.seasons.selectors.leagues import get_league, get_stage, require_organiser, trail_of
from leagues.seasons.services.doubts import minding_histories
from leagues.seasons.services.eligibility import require_room
from leagues.seasons.services.limits import require_quota
from leagues.seasons.services.row_lock import league_lock

MOST_RULINGS = 1000

# Repairs rest on the stages, their rulings, and the status and owner of whoever could be brought through.
_UPSETS_A_REPAIR = (
    *("stage.locked", "stage.finished", "ruling.made"),
    *("entry.withdrawn", "entry.returned", "entry.approved", "entry.rejected", "entry.claimed"),
)


@dataclass(frozen=True)
class Outcome:
    """A preview's `ruling` is not saved. `basis` is the number of the last trail record that it rests on."""

    ruling: Ruling
    repairs: list[Repair]
    overall: OverallChange
    stays_in: list[Stage]
    """Later stages that had locked with the entry that it disqualifies from the league, and keep it."""
    basis: int


def make_ruling(
    *,
    stage: Stage,
    actor: Actor,
    kind: str,
    reason: str,
    replay_later: bool = False,
    dry_run: bool = False,
    previewed: int | None = None,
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
    if stage.state != Stage.State.FINISHED:
        message = _("Rulings are made on a finished stage. Before it locks, reject an entry to keep it out.")
        raise Conflict("stage_not_finished", message)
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
    repairs = plan_repairs(stage, [*recorded_rulings, (kind, ruling.details)], disqualified)
    rows = overall_rows(stage.league, disqualified, [(each.stage.number, each.ending) for each in repairs])
    outcome = Outcome(ruling, repairs, overall_change(stage.league, rows), _stays_in(ruling, repairs), basis)
    if dry_run or previewed not in (None, basis):
        return outcome
    if len(repairs) > 1 and not replay_later:
        message = _(
            "This changes who plays in '%(stage)s', which has locked. Agree to replay later stages, and it "
            "is played again with its frozen sheets and the last revealed sheet of anyone newly through."
        )
        raise Conflict("later_stage_locked", message % {"stage": repairs[1].stage.title}, "replay_later")

    with league_lock(stage.league_id) as league, minding_histories(league, actor):
        if _basis(league) != basis:
            raise Conflict("league_moved", _("The league changed while this was worked out. Send it again."))
        _require_room_to_return(league, disqualified)  # Somebody may have entered meanwhile.
        announced = results_from(league, stage.number)
        ruling.made_at = timezone.now()
        ruling.save()
        details = {"stage": stage.number, "number": ruling.number, "kind": kind, "reason": reason}
        record(league.trail_id, actor, "ruling.made", **details, details=ruling.details)
        _store_disqualifications(league, disqualified)
        for repair in repairs:
            _store(repair, actor)
        league = get_league(OPERATOR, league.slug)
        if any(repair.replayed for repair in repairs):
            require_quota(league)
        store_overall(league)
        record_corrections(league, actor, ruling, announced)
    return outcome


def _basis(league: League) -> int:
    upsets = trail_of(league).filter(action__in=_UPSETS_A_REPAIR)
    return upsets.order_by("number").values_list("number", flat=True).last() or 0


def _stays_in(ruling: Ruling, repairs: Sequence[Repair]) -> list[Stage]:
    if ruling.kind != Ruling.Kind.DISQUALIFY or scope_of(ruling.details) is Scope.STAGE:
        return []
    entry, repaired = (
        ruling.details["entry"],
        {each.stage.number: each.ending.lineup.entries for each in repairs},
    )
    seated = set(Place.objects.filter(entry=entry).exclude(seed=None).values_list("stage", flat=True))
    return [
        later
        for later in ruling.stage.league.stages.all()[ruling.stage.number :]
        if (entry in repaired[later.number] if later.number in repaired else later.pk in seated)
    ]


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


def _store_disqualifications(league: League, disqualified: Mapping[int, Ruling]) -> None:
    league.entries.disqualified().exclude(pk__in=disqualified).update(
        disqualified_in=None, disqualified_for=""
    )
    stored = dict(league.entries.disqualified().values_list("pk", "disqualified_in"))
    for entry, ruling in disqualified.items():
        if stored.get(entry) != ruling.stage.number:
            league.entries.filter(pk=entry).update(
                disqualified_in=ruling.stage.number, disqualified_for=ruling.reason
            )


def _store(repair: Repair, actor: Actor) -> None:
    stage, lineup = repair.stage, repair.ending.lineup
    if repair.replayed:
        stage.before_replay = stage.planned
        stage.places.update(seed=None)  # First, so that no seed is ever held twice.
        Place.objects.bulk_update(
            [p for p in lineup.places if p.pk], ["seed", "group", "origin", "shared_owner"], 500
        )
        Place.objects.bulk_create([place for place in lineup.places if not place.pk])
    if repair.absences is not None:
        stage.absences.filter(at_lock=False).delete()
        Absence.objects.bulk_create(repair.absences)
    first_id = current_ids(stage).stop
    stage.planned += len(repair.fresh)
    if stage.planned >= IDS_PER_STAGE:
        raise Conflict("too_many_matches", _("This stage has been replayed too often to hold more matches."))
    begin_generation(stage)
    write_matches(stage, first_id, repair.fresh, ids_of(lineup))
    store_ending(stage, repair.ending)
    record(
        stage.league.trail_id,
        actor,
        "stage.replayed" if repair.replayed else "stage.repaired",
        stage=stage.number,
        generation=stage.generation,
        rules_version=stage.rules_version,
        played=len(repair.fresh),
        superseded=repair.superseded,
        **({"lineup": lineup_record(lineup.places)} if repair.replayed else {}),
    )
    record_fingerprint(stage, actor, repair.fingerprint)
