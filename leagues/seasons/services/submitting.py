"""A sheet's way in: it is checked outside the league's lock, then sealed inside it."""

import json
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from engine import digests
from engine.games import read_sent
from engine.remarks import Remark, located
from engine.season.state import History
from engine.values import Json
from leagues.audit.services import record_all
from leagues.errors import Conflict, NotSignedIn
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.seasons.models import Entry, League, Stage, Submission
from leagues.seasons.selectors.leagues import get_stage, open_stage_of, require_live
from leagues.seasons.selectors.season import histories
from leagues.seasons.times import show_time

SheetSource = str | Mapping[str, Any]


@dataclass(frozen=True)
class Draft:
    """A sheet that has been found legal for a stage."""

    name: str
    text: str
    sheet: Json
    hints: tuple[Remark, ...]
    changes: tuple[Remark, ...]


@dataclass(frozen=True)
class Acknowledgement:
    """What the sender gets back. A dry run has no submission."""

    stage: Stage
    draft: Draft
    entry: Entry | None = None
    submission: Submission | None = None


def check_sheet(
    source: SheetSource, stage: Stage, rules: Any, history: History, *, hints: bool = True
) -> Draft:
    with located("sheet"):
        sheet = read_sent(stage.game, source, rules)
    return admit_sheet(sheet, source, stage, rules, history, hints=hints)


def admit_sheet(
    sheet: Any, source: SheetSource, stage: Stage, rules: Any, history: History, *, hints: bool
) -> Draft:
    """The rest of `check_sheet`, for a caller that had to read the sheet to know whose it is."""
    game = stage.game
    with located("sheet"):
        admission = game.admit(sheet, history, rules, stage.league.growth)
    return Draft(
        name=game.sheet_name(sheet),
        text=source if isinstance(source, str) else json.dumps(source, ensure_ascii=False),
        sheet=game.write_sheet(sheet),
        hints=game.hints(admission.sheet, rules) if hints else (),
        changes=admission.changes,
    )


def stage_on_arrival(league: League, actor: Actor) -> Stage:
    """The open stage, if it was open when the sheet arrived. A sheet is never judged against a later one."""
    if (at := actor.arrived_at) is None:
        return open_stage_of(league)
    for stage in league.stages.all():
        if stage.opened_at and stage.locked_at and stage.opened_at <= at < stage.locked_at:
            raise _has_locked(stage)
    stage = open_stage_of(league)
    if stage.opened_at and at < stage.opened_at:
        message = _("No stage was open when this sheet arrived. '%(stage)s' has opened since; send it again.")
        raise Conflict("no_open_stage", message % {"stage": stage.title})
    return stage


def _has_locked(stage: Stage) -> Conflict:
    return Conflict("stage_locked", _("'%(stage)s' has just locked.") % {"stage": stage.title})


def require_in_time(league: League, stage_number: int, actor: Actor) -> datetime:
    """When the sheet arrived, if the stage still takes sheets. Call it holding the league's lock."""
    require_live(league)
    stage, now = get_stage(league, stage_number), actor.arrived_at or timezone.now()
    if stage.state != Stage.State.OPEN:
        raise _has_locked(stage)
    if stage.deadline and now >= stage.deadline:
        message = _("The deadline of '%(stage)s' passed at %(time)s.")
        message %= {"stage": stage.title, "time": show_time(stage.deadline, league.time_zone)}
        raise Conflict("deadline_passed", message)
    return now


def _require_still_legal(stage: Stage, checked: Stage, drafts: Sequence[tuple[Entry, Draft]]) -> None:
    """The sheets were `checked` outside the league's lock, and a change or a ruling may have come since."""

    def terms(of: Stage) -> object:
        return of.rules_in_force(), [each.generation for each in of.league.stages.all()]

    if terms(stage) != terms(checked):
        league, game = stage.league, stage.game
        past = histories(league, league.entries.all())
        for entry, draft in drafts:
            with located("sheet"):
                game.admit(
                    game.load_sheet(draft.sheet), past[entry.pk], stage.rules_in_force(), league.growth
                )


def store_submissions(
    league: League,
    stage: Stage,
    actor: Actor,
    drafts: Sequence[tuple[Entry, Draft]],
    now: datetime,
    created: Sequence[Json] = (),
) -> list[Submission]:
    """Store the sheets and put their receipts in the trail. Call it holding the league's lock.

    `created` describes the entries if they are new, so that one append to the trail serves for both.
    """
    if actor.player and not Player.objects.filter(pk=actor.player.pk, is_active=True).exists():
        raise NotSignedIn("account_closed", _("This account was closed while the sheet was on its way."))
    _require_still_legal(get_stage(league, stage.number), stage, drafts)
    submissions = []
    for entry, draft in drafts:
        salt = secrets.token_hex(16)
        submissions.append(
            Submission(
                entry=entry,
                stage=stage,
                text=draft.text,
                sheet=draft.sheet,
                salt=salt,
                receipt=digests.receipt(
                    league=stage.league.slug, stage=stage.number, entry=entry.pk, salt=salt, sheet=draft.sheet
                ),
                submitted_by=actor.player,
                token_name=actor.token.name if actor.token else "",
                submitted_at=now,
            )
        )
    replaced = {}
    if not created:
        entries = [entry for entry, _draft in drafts]
        stage.doubts.filter(entry__in=entries).delete()
        earlier = stage.submissions.filter(entry__in=entries).order_by("pk")
        if actor.arrived_at and (newer := earlier.filter(submitted_at__gt=now).first()):
            message = _("A later sheet for '%(name)s' was sealed while this one waited its turn, and stands.")
            raise Conflict("sheet_overtaken", message % {"name": newer.entry.name})
        replaced = dict(earlier.values_list("entry", "receipt"))
    details = [
        {
            "stage": stage.number,
            "entry": s.entry_id,
            "receipt": s.receipt,
            "replaces": replaced.get(s.entry_id),
        }
        for s in submissions
    ]
    changes = [
        *(("entry.created", each) for each in created),
        *(("sheet.submitted", each) for each in details),
    ]
    records = record_all(stage.league.trail_id, actor, changes)[len(created) :]
    for submission, recorded in zip(submissions, records, strict=True):
        submission.record_number, submission.record_hash = recorded.number, recorded.hash
    return Submission.objects.bulk_create(submissions)
