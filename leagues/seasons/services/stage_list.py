"""Adding a stage to a league, and removing one that has never locked."""

from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from engine.season.state import default_name
from engine.stages import check_sequence
from leagues.audit.services import record
from leagues.errors import Conflict, invalid
from leagues.long_requests import Lane
from leagues.players.actors import OPERATOR, Actor
from leagues.seasons.models import DiceSecret, Entry, League, Stage
from leagues.seasons.selectors.leagues import (
    get_same_stage,
    league_afresh,
    require_live,
    require_organiser,
    wait_if_large,
)
from leagues.seasons.selectors.matchdays import recurrence_in
from leagues.seasons.services.doubts import mind_new_rules
from leagues.seasons.services.eligibility import MOST_STAGES, require_within_limits
from leagues.seasons.services.entries import mark_withdrawn, reject_entry
from leagues.seasons.services.opening import open_next_stage
from leagues.seasons.services.row_lock import league_lock
from leagues.seasons.services.stages import check_rules, configure_stage
from leagues.seasons.services.tables import store_overall
from leagues.seasons.settings import STAGE_COLUMNS, apply, settings_of

_REPEATED = set(STAGE_COLUMNS) - {"name", "seeds", "opens_at", "deadline", "recurrence", "postponed"}
_LONGEST_STEM = 109  # Of a name, before its number.


def add_stage(*, league: League, actor: Actor, reason: str = "", **settings: Any) -> Stage:
    """Add it after the last. A league that had finished goes on, and has no champion until this finishes."""
    require_organiser(actor, league)
    wait_if_large(league, Lane.CHANGES)
    with league_lock(league.pk) as league:
        require_live(league)
        stages = league.recent_stages
        if league.is_a_hill and league.next_to_lock:
            message = _("The last stage repeats for ever, so no other can follow it.")
            raise Conflict("repeat_not_last", message)
        if (number := stages[-1].number + 1) > MOST_STAGES and not league.is_a_hill:
            raise Conflict(
                "too_many_stages", _("A league has at most %(limit)d stages.") % {"limit": MOST_STAGES}
            )
        stage = Stage(league=league, number=number, name=default_name(number))
        configure_stage(stage, settings)
        if stage.deadline and stage.deadline <= timezone.now():
            raise invalid(
                "deadline_in_the_past", _("That deadline has passed. Give a later one."), "deadline"
            )
        check_sequence([each.plan for each in (*stages, stage)], stage.game.largest_group)
        removed = _store_added(stage, actor, reason)
        keep_out_the_gone(league, actor)
        stage = _go_on(league, actor).recent_stages[-1]
        if removed and removed.rules_in_force() != stage.rules_in_force():
            mind_new_rules(stage, removed.rules_in_force(), actor)
        return stage


def add_repeat(locked: Stage) -> None:
    """Follow a repeat that has just locked with another like it. Call it holding the league's lock."""
    number, recurrence = locked.number + 1, recurrence_in(locked, locked.matchday + 1)
    name = f"{locked.name.removesuffix(f' {locked.number}')[:_LONGEST_STEM]} {number}"
    stage = locked.after or Stage(league=locked.league, number=number, name=name)
    settings = settings_of(locked, _REPEATED) | {"recurrence": str(recurrence or "")}
    changed = apply(stage, settings, STAGE_COLUMNS)
    if stage.pk is None:
        _store_added(stage, OPERATOR, "")
    elif changed:  # This lock was voided once, and its settings have been mended since.
        stage.save()
        record(stage.league.trail_id, OPERATOR, "stage.changed", stage=number, changes=changed, reason="")


def _store_added(stage: Stage, actor: Actor, reason: str) -> Stage | None:
    """It takes the place of a removed one that was kept for its sheets. Return that, if there is one."""
    removed = Stage._base_manager.filter(league=stage.league, number=stage.number).first()
    stage.pk = removed.pk if removed else None
    stage.save()
    details = {"stage": stage.number, "settings": settings_of(stage, STAGE_COLUMNS), "reason": reason}
    record(stage.league.trail_id, actor, "stage.added", **details)
    return removed


def remove_stage(*, stage: Stage, actor: Actor, reason: str = "") -> None:
    """Later stages move up. Sheets that were sent for it pass to the stage that next has its number."""
    require_organiser(actor, stage.league)
    wait_if_large(stage.league, Lane.CHANGES)
    with league_lock(stage.league_id) as league:
        stage, stages = get_same_stage(league, stage), league.recent_stages
        if stage.generation:
            raise Conflict("stage_locked", _("This stage has locked, so it stays on the record."))
        if len(stages) == 1:
            raise Conflict(
                "only_stage", _("A league needs a stage. Add another first, or delete the league.")
            )
        check_sequence([each.plan for each in stages if each != stage], stage.game.largest_group)
        later, sheets = (
            stages[stages.index(stage) + 1 :],
            stage.submissions.values("entry").distinct().count(),
        )
        details = {"stage": stage.number, "name": stage.name, "sheets": sheets, "reason": reason}
        record(league.trail_id, actor, "stage.removed", **details)
        rules = stage.rules_in_force()
        stage.doubts.all().delete()
        DiceSecret.objects.filter(stage=stage).delete()
        if sheets and not later:
            stage.is_removed, stage.state, stage.dice = True, Stage.State.CANCELLED, None
            stage.rules = stage.game.write_rules(rules)  # Those that its sheets were sent under.
            stage.save()
        else:
            if later:
                stage.submissions.update(stage=later[0])
            stage.delete()
        for each in later:
            if each.name == default_name(each.number):
                each.name = default_name(each.number - 1)
            each.number -= 1
            each.save(update_fields=["name", "number"])
        successor = _go_on(league, actor).stage_numbered(stage.number)
        if successor and successor.rules_in_force() != rules:
            mind_new_rules(successor, rules, actor)


def _go_on(league: League, actor: Actor) -> League:
    """Follow a change in the list of stages, and return the league as it then is."""
    league = league_afresh(league.pk)
    check_rules(league.recent_stages)
    if league.next_to_lock:
        require_within_limits(league)
    store_overall(league)
    open_next_stage(league, actor)
    return league_afresh(league.pk)


def keep_out_the_gone(league: League, actor: Actor) -> None:
    """An account that was deleted or barred after the last lock kept its entries, since none could play."""
    entries = league.entries.order_by("pk")
    for entry in entries.filter(owner__deleted_at__isnull=False, withdrawn_at=None):
        mark_withdrawn(entry, actor)
    for bar in league.bars.order_by("pk"):
        for entry in entries.filter(owner=bar.player_id).exclude(status=Entry.Status.REJECTED):
            reject_entry(entry=entry, actor=actor, reason=bar.reason)
