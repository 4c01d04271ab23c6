"""Checking sheets again after a change that can make them illegal, and leaving their owners time.

Whether a change is refused, or a lock asks first, never depends on a sheet that the organiser cannot read.
Otherwise they could work one out by banning one skill after another. Call these holding the league's lock.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from engine.lineup import sheet_to_play
from engine.remarks import InputError
from leagues.audit.services import record
from leagues.errors import Conflict
from leagues.players.actors import Actor
from leagues.seasons.models import Absence, Doubt, League, Stage
from leagues.seasons.selectors.doubts import may_sit_out
from leagues.seasons.selectors.entries import may_play
from leagues.seasons.selectors.history import History, histories
from leagues.seasons.times import show_time

NOTICE_HOURS = 12
"""The time that an owner is left in which to mend a sheet."""
_NOTICE = timedelta(hours=NOTICE_HOURS)


@contextmanager
def minding_settings(league: League, actor: Actor) -> Iterator[None]:
    """Goes round a change to the league or to one of its prefetched stages."""
    stage = league.next_to_lock
    if stage is None or stage.state != Stage.State.OPEN:
        yield
        return
    rules, plan, deadline = stage.rules_in_force(), stage.plan, stage.deadline
    yield
    new, raised = stage.rules_in_force(), False
    if new != rules or stage.plan != plan:
        outlaws = {played: stage.game.can_outlaw(rules, new, has_played=played) for played in (False, True)}
        raised = _check_again(stage, actor, lambda _entry, history: outlaws[bool(history)])
    if raised or stage.deadline != deadline:
        _require_time(stage, actor)


@contextmanager
def minding_histories(league: League, actor: Actor) -> Iterator[None]:
    """Goes round a ruling, which can take away the uses or change the last sheet that a new one rests on."""
    stage = league.next_to_lock
    if stage is None or stage.state != Stage.State.OPEN:
        yield
        return
    before = histories(league, league.entries.filter(pk__in=stage.submissions.values("entry")))
    yield
    stage = League.objects.prefetch_related("stages").get(pk=league.pk).stages.all()[stage.number - 1]

    def has_lost(entry: int, history: History) -> bool:
        return entry in before and _earned(stage, before[entry]) != _earned(stage, history)

    if _check_again(stage, actor, has_lost):
        _require_time(stage, actor)


def _earned(stage: Stage, history: History) -> Any:
    if not history:
        return None
    usage = stage.game.usage(history[-1].sheet, history, stage.league.growth)
    return history[-1].sheet, [skill.unlocked_level for skill in usage]


def check_on_opening(stage: Stage, actor: Actor) -> None:
    """A sheet that would carry over can be illegal under the rules of a new stage."""
    before = stage.before
    if before and (
        before.rules_in_force() != stage.rules_in_force()
        or before.absences.filter(reason=Absence.Reason.ILLEGAL_SHEET).exists()
        or before.generation > 1
    ):
        _check_again(stage, actor, lambda _entry, _history: False)


def _check_again(stage: Stage, actor: Actor, is_touched: Callable[[int, History], bool]) -> bool:
    """Bring the stage's doubts up to date. Returns whether the change has raised any."""
    league, game, rules, now = stage.league, stage.game, stage.rules_in_force(), timezone.now()
    past = histories(league, league.entries.all())
    sealed = {each.entry_id: each for each in stage.submissions.only("entry", "sheet").order_by("pk")}
    old = dict(stage.doubts.values_list("entry", "changed_at"))
    carried = {entry for entry in may_play(stage) if past.get(entry)}
    doubts = []
    for entry in sorted(sealed.keys() | carried):
        submission, touched = sealed.get(entry), is_touched(entry, past[entry])
        if submission and not touched and entry not in old:
            continue
        try:
            sent = game.load_sheet(submission.sheet) if submission else None
            sheet_to_play(game, sent, past[entry], rules, league.growth)
            is_legal = True
        except InputError:
            is_legal = False
        if submission or not is_legal:
            since = now if touched else old.get(entry)
            doubts.append(
                Doubt(stage=stage, entry_id=entry, submission=submission, is_legal=is_legal, changed_at=since)
            )
    stage.doubts.all().delete()
    Doubt.objects.bulk_create(doubts, 1000)
    raised = any(doubt.changed_at == now for doubt in doubts)
    if raised or any(doubt.entry_id not in old for doubt in doubts):
        record(league.trail_id, actor, "stage.rechecked", stage=stage.number)
    return raised


def _notice_ends(stage: Stage, actor: Actor) -> datetime | None:
    """When the last owner whose sheet may sit out has had their time; None if there is none."""
    changed_at = may_sit_out(actor, stage).aggregate(latest=Max("changed_at"))["latest"]
    return changed_at + _NOTICE if changed_at else None


def _require_time(stage: Stage, actor: Actor) -> None:
    if stage.deadline and (ends := _notice_ends(stage, actor)) and stage.deadline < ends:
        message = _(
            "Players need %(hours)d hours to mend a sheet after a change that can make it illegal. "
            "For this, the deadline of '%(stage)s' must be after %(time)s. "
            "Move it, or remove it and lock by hand."
        )
        time = show_time(ends, stage.league.time_zone)
        raise Conflict(
            "too_near_the_deadline", message % {"hours": NOTICE_HOURS, "stage": stage.title, "time": time}
        )


def why_too_soon(stage: Stage, actor: Actor) -> Conflict | None:
    """What to ask an organiser who locks while players still have time to mend their sheets."""
    ends = _notice_ends(stage, actor)
    if ends is None or ends <= timezone.now():
        return None
    message = _(
        "A recent change may have made sheets illegal, and those would sit out. Their owners should have "
        "until %(time)s to mend them. Wait until then, or confirm the lock."
    )
    return Conflict(
        "too_soon_after_a_change", message % {"time": show_time(ends, stage.league.time_zone)}, "confirm"
    )
