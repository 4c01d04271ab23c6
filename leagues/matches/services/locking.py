"""Locking a stage: its rules and lineup are frozen, and its sheets revealed."""

import logging
from dataclasses import asdict
from datetime import timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from engine import digests
from engine.formats import SMALLEST_FIELD
from engine.lineup import sheet_to_play
from engine.remarks import IllegalError
from leagues.audit.services import record
from leagues.errors import Conflict
from leagues.matches import broker
from leagues.matches.models import Standing
from leagues.players.actors import OPERATOR, Actor
from leagues.seasons.models import Absence, Entry, Place, Stage, Submission
from leagues.seasons.selectors.history import histories
from leagues.seasons.selectors.leagues import get_stage, require_organiser
from leagues.seasons.services.locking import league_lock

logger = logging.getLogger(__name__)

# A deadline seen later than this fell while the service was down, when nobody could send a sheet.
DEADLINE_GRACE = timedelta(hours=1)


class TooFewEntrants(Conflict):
    pass


def lock_stage(*, stage: Stage, actor: Actor) -> Stage:
    """Lock on an organiser's word. Asking again changes nothing."""
    require_organiser(actor, stage.league)
    with league_lock(stage.league_id) as league:
        stage = get_stage(league, stage.number)
        if stage.state == Stage.State.WAITING:
            raise Conflict("stage_not_open", _("'%(stage)s' has not opened yet.") % {"stage": stage.name})
        if stage.state == Stage.State.OPEN:
            _lock(stage, actor)
    return stage


def lock_if_due(stage: Stage) -> None:
    """Lock at the deadline, or leave the stage to its organiser and say why."""
    with league_lock(stage.league_id) as league:
        stage, now = get_stage(league, stage.number), timezone.now()
        if stage.state != Stage.State.OPEN or stage.hold or not stage.deadline or now < stage.deadline:
            return
        if now - stage.deadline > DEADLINE_GRACE:
            _hold(stage, Stage.Hold.DEADLINE_MISSED)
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
    game, rules = stage.game, stage.rules_in_force()
    places, absences = _draw_up(stage, rules)
    if len(places) < SMALLEST_FIELD:
        message = _(
            "'%(stage)s' needs %(needed)d entries with a legal sheet, and has %(count)d. It stays open."
        )
        raise TooFewEntrants(
            "too_few_entrants",
            message % {"stage": stage.name, "needed": SMALLEST_FIELD, "count": len(places)},
        )
    Place.objects.bulk_create(places)
    Absence.objects.bulk_create(absences)
    stage.state, stage.hold = Stage.State.PLAYING, ""
    stage.locked_at = stage.woken_at = timezone.now()
    stage.rules, stage.rules_version = game.write_rules(rules), game.version
    stage.entrants, stage.total = len(places), stage.pairing.total(len(places))
    stage.save()
    record(
        stage.league.trail_id,
        actor,
        "stage.locked",
        stage=stage.number,
        rules=digests.digest(stage.rules),
        rules_version=stage.rules_version,
        lineup=[{"entry": place.entry_id, "receipt": place.submission.receipt} for place in places],
        absent=[{"entry": absence.entry_id, "reason": absence.reason} for absence in absences],
    )
    logger.info(
        "Stage locked", extra={"league": stage.league.slug, "stage": stage.pk, "matches": stage.total}
    )
    broker.wake(broker.ADVANCE_STAGE, [stage.pk])


def _draw_up(stage: Stage, rules: Any) -> tuple[list[Place], list[Absence]]:
    """The lineup and who sits out, unsaved."""
    league, game = stage.league, stage.game
    entries = league.entries.filter(withdrawn_at=None)
    past = histories(league, entries)
    # In each of these the latest row for an entry wins.
    sent = {s.entry_id: s for s in stage.submissions.defer("text").order_by("pk")}
    played = Submission.objects.filter(places__stage__league=league).only("entry", "receipt")
    last_played = {s.entry_id: s for s in played.order_by("pk")}

    places: list[Place] = []
    absences = []
    for entry in _in_seed_order(stage, list(entries)):
        submission = sent.get(entry.pk)
        submitted = game.load_sheet(submission.sheet) if submission else None
        try:
            sheet = sheet_to_play(game, submitted, past[entry.pk], rules, league.growth)
        except IllegalError as error:
            reason = "illegal_sheet" if submission or past[entry.pk] else "no_sheet"
            problems = [asdict(problem) for problem in error.problems]
            absences.append(Absence(stage=stage, entry=entry, reason=reason, problems=problems))
            continue
        places.append(
            Place(
                stage=stage,
                seed=len(places) + 1,
                entry=entry,
                name=entry.name,
                submission=submission or last_played[entry.pk],
                carried_over=submission is None,
                sheet=game.write_sheet(sheet),
            )
        )
    return places, absences


def _in_seed_order(stage: Stage, entries: list[Entry]) -> list[Entry]:
    """As the stage before finished, then everyone else in entry order."""
    before = Standing.objects.filter(stage__league=stage.league, stage__number=stage.number - 1)
    position = dict(before.values_list("place__entry", "position"))
    return sorted(entries, key=lambda entry: (position.get(entry.pk, len(position) + 1), entry.pk))
