"""Checking sheets again after a change that can make them illegal, and leaving their owners time.

Whether a change is refused, or a lock asks first, never depends on a sheet that the organiser cannot read.
Otherwise they could work one out by banning one skill after another. Call these holding the league's lock.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Max, Q
from django.utils import timezone
from django.utils.translation import gettext as _

from engine.season.lineup import sheet_to_play
from engine.season.state import History
from engine.text.remarks import InputError
from leagues.audit.services import record
from leagues.database import create_all
from leagues.errors import Conflict
from leagues.players.actors import Actor
from leagues.seasons.models import Absence, Doubt, League, Stage
from leagues.seasons.selectors.agenda import unfinished_stage
from leagues.seasons.selectors.doubts import may_sit_out, open_doubts
from leagues.seasons.selectors.entries import may_play
from leagues.seasons.selectors.hill import contenders_in
from leagues.seasons.selectors.leagues import stage_afresh, trail_of
from leagues.seasons.selectors.season import histories
from leagues.seasons.services.row_lock import league_lock
from leagues.seasons.times import show_time

NOTICE_HOURS = 12
"""The time that an owner is left in which to mend a sheet."""
_NOTICE = timedelta(hours=NOTICE_HOURS)


def _awaited(league: League) -> Stage | None:
    """The stage that is open, or that only waits for its opening time."""
    stage = unfinished_stage(league)
    return stage if stage and stage.state != Stage.State.PLAYING else None


@contextmanager
def minding_settings(league: League, actor: Actor) -> Iterator[None]:
    """Goes round a change to the league or to one of its prefetched stages."""
    if (stage := _awaited(league)) is None:
        yield
        return
    rules, plan, deadline = stage.rules_in_force(), stage.plan, stage.deadline
    yield
    if stage.rules_in_force() != rules or stage.plan != plan:
        mind_new_rules(stage, rules, actor)
    if stage.deadline != deadline:
        _require_time(stage, actor)


def mind_new_rules(stage: Stage, old_rules: Any, actor: Actor) -> None:
    """Check the sheets that were sent under `old_rules`, if the stage is the one that they wait for."""
    if stage != _awaited(stage.league):
        return
    new = stage.rules_in_force()
    outlaws = {played: stage.game.can_outlaw(old_rules, new, has_played=played) for played in (False, True)}
    if _check_again(stage, actor, lambda _entry, history: outlaws[bool(history)]):
        _require_time(stage, actor)


@contextmanager
def minding_histories(league: League, actor: Actor) -> Iterator[None]:
    """Goes round a ruling, which can take away the uses or change the last sheet that a new one rests on."""
    if (stage := _awaited(league)) is None:
        yield
        return
    before = histories(league, league.entries.filter(pk__in=stage.sealed.values("entry")))
    yield
    stage = stage_afresh(stage)

    if _check_again(
        stage, actor, lambda entry, now: entry in before and _has_lost(stage, before[entry], now)
    ):
        _require_time(stage, actor)


def _has_lost(stage: Stage, before: History, now: History) -> bool:
    """Whether its last sheet is another or binds it anew, or a skill of it has lost a level."""
    if [each.sheet for each in before[-1:]] != [each.sheet for each in now[-1:]]:
        return True
    if now and now[-1].binds and not before[-1].binds:
        return True
    old, new = (stage.game.usage(h[-1].sheet, h, stage.league.growth) if h else [] for h in (before, now))
    return any(has.unlocked_level < had.unlocked_level for had, has in zip(old, new, strict=True))


def check_on_opening(stage: Stage, actor: Actor) -> None:
    """A sheet that would carry over can be illegal now, as can one that a void or a removal left waiting."""
    last = stage if stage.is_locked else stage.before
    if stage.sealed.exists() or (
        last
        and (
            last.rules_in_force() != stage.rules_in_force()
            or last.absences.filter(matchday=last.last_locked, reason=Absence.Reason.ILLEGAL_SHEET).exists()
            or any(each.generation > 1 for each in stage.league.recent_stages)
        )
    ):
        _check_again(stage, actor, None)
        if changed_at := _last_change(stage.league):
            sent_since = stage.sealed.filter(submitted_at__gt=changed_at)
            stage.doubts.filter(changed_at=None).exclude(submission__in=sent_since).update(
                changed_at=changed_at
            )


def check_unwatched_stages() -> None:
    """Find the doubts of stages that were open before the database kept any. An upgrade adds to no trail."""
    for league_id in Stage.objects.filter(state=Stage.State.OPEN).values_list("league", flat=True):
        with league_lock(league_id) as league:
            if stage := _awaited(league):
                changed = _last_change(league)
                _store_doubts(stage, _all if changed and changed > (stage.opened_at or changed) else _none)
                stage.doubts.exclude(changed_at=None).update(changed_at=changed)


def _all(_entry: int, _history: History) -> bool:
    return True


def _none(_entry: int, _history: History) -> bool:
    return False


def _last_change(league: League) -> datetime | None:
    """When the rules, a budget or a result last changed."""
    changes = Q(details__changes__has_any_keys=["rules", "house_rules", "budget"]) | Q(action="ruling.made")
    records = trail_of(league).filter(changes, action__in=["league.changed", "stage.changed", "ruling.made"])
    return records.order_by("number").values_list("at", flat=True).last()


def _check_again(stage: Stage, actor: Actor, is_touched: Callable[[int, History], bool] | None) -> bool:
    """Bring the stage's doubts up to date, and have them told. Returns whether the change has raised any."""
    raised, any_new = _store_doubts(stage, is_touched)
    if raised or any_new:
        record(stage.league.trail_id, actor, "stage.rechecked", **stage.which())
    return raised


def _store_doubts(stage: Stage, is_touched: Callable[[int, History], bool] | None) -> tuple[bool, bool]:
    """Returns whether a change has touched any, and whether any is new. With None, it checks all."""
    league, game, rules, now = stage.league, stage.game, stage.rules_in_force(), timezone.now()
    past = histories(league, contenders_in(stage))
    sealed = {each.entry_id: each for each in stage.sealed.only("stage", "entry", "sheet").order_by("pk")}
    public = set(stage.sealed.revealed().values_list("pk", flat=True)) if stage.times_voided else set()
    old = dict(stage.doubts.values_list("entry", "changed_at"))
    carried = {entry for entry in may_play(stage) if past.get(entry)}
    doubts = []
    for entry in sorted(sealed.keys() | carried):
        submission, touched = sealed.get(entry), is_touched is not None and is_touched(entry, past[entry])
        if submission and is_touched and not touched and entry not in old:
            continue
        try:
            sent = game.load_sheet(submission.sheet) if submission else None
            sheet_to_play(game, sent, past[entry], rules, league.growth)
            is_legal = True
        except InputError:
            is_legal = False
        if (submission and submission.pk not in public) or not is_legal:
            since = now if touched else old.get(entry)
            doubts.append(
                Doubt(stage=stage, entry_id=entry, submission=submission, is_legal=is_legal, changed_at=since)
            )
    stage.doubts.all().delete()
    create_all(doubts)
    return any(each.changed_at == now for each in doubts), any(each.entry_id not in old for each in doubts)


def notice_ends(stage: Stage, actor: Actor) -> datetime | None:
    """When the last owner whose sheet may sit out has had their time; None if there is none."""
    changed_at = may_sit_out(actor, stage).aggregate(latest=Max("changed_at"))["latest"]
    return changed_at + _NOTICE if changed_at else None


def _require_time(stage: Stage, actor: Actor) -> None:
    if stage.deadline and (ends := notice_ends(stage, actor)) and stage.deadline < ends:
        message = _(
            "Players need %(hours)d hours to mend a sheet after a change that can make it illegal. "
            "For this, the deadline of '%(stage)s' must be after %(time)s. "
            "Move it, or remove it and lock by hand."
        )
        time = show_time(ends, stage.league.time_zone)
        raise Conflict(
            "too_near_the_deadline", message % {"hours": NOTICE_HOURS, "stage": stage.title, "time": time}
        )


def left_no_time(stage: Stage) -> bool:
    """Whether its deadline came too soon after a change that was made before it opened."""
    carried = open_doubts().filter(stage=stage, submission=None)
    return stage.deadline is not None and carried.filter(changed_at__gt=stage.deadline - _NOTICE).exists()


def why_too_soon(stage: Stage, actor: Actor) -> Conflict | None:
    """What to ask an organiser who locks while players still have time to mend their sheets."""
    ends = notice_ends(stage, actor)
    if ends is None or ends <= timezone.now():
        return None
    message = _(
        "A recent change may have made sheets illegal, and those would sit out. Their owners should have "
        "until %(time)s to mend them. Wait until then, or confirm the lock."
    )
    return Conflict(
        "too_soon_after_a_change", message % {"time": show_time(ends, stage.league.time_zone)}, "confirm"
    )
