"""Keeping a hill going: its challenges, its deadlines, and what each repeat does to it.

Call these holding the league's lock.
"""

from datetime import datetime, timedelta

from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from engine.stages.hill import Hill, hill_after
from leagues.audit.services import record
from leagues.errors import Conflict
from leagues.players.actors import OPERATOR
from leagues.players.models import Player
from leagues.seasons.models import League, Repeat, Stage, Submission
from leagues.seasons.selectors.matchdays import deadline_from
from leagues.seasons.selectors.tables import finish_of
from leagues.seasons.services.opening import hold_stage
from leagues.seasons.times import show_time

RECENT_REPEATS = 10
"""So many of the latest are loaded with their league, and take rulings."""
_A_DAY = timedelta(days=1)
_LEAST_PUT_OFF = timedelta(minutes=1)
"""Each is a record, so an idle hill with a deadline of seconds would fill its trail."""


def require_a_challenge_left(stage: Stage, player: Player) -> None:
    """Where each challenge is played at once, a player takes part in only so many a day."""
    league = stage.league
    if not (league.lock_on_challenge and stage.hill_before):
        return
    sent = Submission.objects.filter(
        entry__in=league.entries.filter(owner=player),
        submitted_by=player,
        submitted_at__gt=timezone.now() - _A_DAY,
        stage__gt=league.first_repeat.pk,
    )
    times = dict(sent.values_list("stage").annotate(Max("submitted_at")))
    if stage.pk not in times and len(times) >= (limit := league.challenges_per_day):
        message = _(
            "This hill's limit of challenges in a day is %(limit)d. You can make your next at %(time)s."
        )
        # The time is shown without its seconds.
        time = show_time(sorted(times.values())[-limit] + _A_DAY + timedelta(minutes=1), league.time_zone)
        raise Conflict("too_many_challenges", message % {"limit": limit, "time": time})


def note_challenge(stage: Stage) -> None:
    """An entry has sent a sheet or been approved. If the league says so, the sweep now locks the repeat."""
    if stage.hill_before:
        now = timezone.now()
        Stage.objects.filter(pk=stage.pk).exclude(challenged_at__lte=now).update(challenged_at=now)


def put_off_challenge(stage: Stage, until: datetime | None) -> None:
    """With None, the repeat waits for another."""
    stage.challenged_at = until
    stage.save(update_fields=["challenged_at"])


def miss_deadline(stage: Stage, cause: str) -> None:
    """A repeat that did not lock takes its next deadline, if it has one. Any other stage is held."""
    if cause in Stage.Hold.values and not (stage.plan.repeat and (stage.recurrence or stage.duration)):
        hold_stage(stage, cause)
        return
    now = timezone.now()
    deadline = deadline_from(stage, stage.matchday, now)
    stage.deadline = max(deadline, now + _LEAST_PUT_OFF) if deadline and stage.duration else deadline
    stage.save(update_fields=["deadline"])
    details = {"stage": stage.number, "deadline": stage.deadline, "cause": cause}
    record(stage.league.trail_id, OPERATOR, "stage.put_off", **details)


def mark_past_repeats(league: League) -> None:
    """After a lock or a void. The first is never past, so that a league always has its stage 1."""
    if league.is_a_hill:
        latest = league.last_to_lock.number if league.last_to_lock else 0
        recent = league.stages.filter(is_past=False)
        recent.filter(number__gt=league.first_repeat.number, number__lte=latest - RECENT_REPEATS).update(
            is_past=True
        )
        league.stages.filter(number__gt=latest - RECENT_REPEATS, is_past=True).update(is_past=False)


def store_hill(since: Stage) -> None:
    """Work the hill out again from a repeat whose table has just been stored."""
    league = since.league
    before = league.repeats.filter(stage__lt=since.pk).order_by("-stage_id").first()
    hill = before.hill if before else Hill()
    for stage in league.stages.filter(number__gte=since.number).exclude(finished_at=None):
        hill = hill_after(hill, finish_of(stage))
        columns = vars(hill) | {"ages": list(hill.ages.items()), "league": league}
        Repeat.objects.update_or_create(stage=stage, defaults=columns)
