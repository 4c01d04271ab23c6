"""Entering and replacing a sheet, which is checked outside the league's lock and sealed inside it."""

import json
import secrets
from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from engine import digests
from engine.games import read_sent
from engine.season.state import History, history_brought
from engine.text.remarks import IllegalError, Remark, located
from engine.values import Json
from leagues.audit.services import record, record_all
from leagues.characters.models import Character
from leagues.characters.profiles import ProfileChange
from leagues.database import create_all, update_rows
from leagues.errors import Conflict, NotSignedIn
from leagues.names import key_to_store, name_key
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.players.services import account_lock
from leagues.seasons.models import Entry, FormerName, League, Matchday, Stage, Submission
from leagues.seasons.selectors.entries import may_play, require_keeper
from leagues.seasons.selectors.hill import copies_among
from leagues.seasons.selectors.leagues import (
    get_same_stage,
    get_stage,
    open_stage_of,
    require_live,
    require_organiser,
)
from leagues.seasons.selectors.season import histories, history_of
from leagues.seasons.selectors.series import levels_brought
from leagues.seasons.services.eligibility import (
    name_clashes,
    require_free_name,
    require_qualified,
    require_right_to_enter,
    require_room,
    require_within_limits,
    was_put_out,
)
from leagues.seasons.services.guests import GuestList, Person
from leagues.seasons.services.hill import note_challenge, require_a_challenge_left
from leagues.seasons.services.row_lock import league_lock
from leagues.seasons.times import show_time

_LONG_WAIT = timedelta(minutes=1)
"""After this, the time of a sheet's record no longer tells when it arrived."""

SheetSource = str | Mapping[str, Any]


@dataclass(frozen=True)
class Draft:
    """A sheet that has been found legal for a stage."""

    name: str
    text: str
    sheet: Json
    hints: tuple[Remark, ...]
    changes: tuple[Remark, ...]
    brought: Json | None = None
    """What a new entry brings from the last season."""


@dataclass(frozen=True)
class Acknowledgement:
    """What the sender gets back. A dry run has no submission."""

    stage: Stage
    draft: Draft
    entry: Entry | None = None
    submission: Submission | None = None


@dataclass(frozen=True)
class Guest:
    """A player with no account, entered by an organiser."""

    sheet: SheetSource
    player: str = ""
    same_player: bool | None = None
    """Whether they are the guest who has that name already."""


def enter(
    *,
    league: League,
    actor: Actor,
    sheet: SheetSource,
    guest: str | None = None,
    same_player: bool | None = None,
    character: Character | None = None,
    dry_run: bool = False,
) -> Acknowledgement:
    """Enter the actor's character in the open stage, or as an organiser that of `guest`.

    The actor's own entry gets a copy of the story and picture of `character`, which is from their library.
    """
    if guest is not None:
        require_organiser(actor, league)
    owner = actor.signed_in() if guest is None else None
    stage = stage_on_arrival(league, actor)
    rules = stage.rules_in_force()
    read = _read(sheet, stage, rules)
    brought = levels_brought(league, [stage.game.sheet_name(read)])
    draft = admit_newcomer(read, sheet, stage, rules, brought, hints=True)
    # Deleting the account withdraws it only from the leagues that it is in by then.
    with account_lock(actor) if owner else nullcontext(), league_lock(league.pk) as league:
        now = require_in_time(league, stage, actor)
        require_qualified(get_stage(league, stage.number), None)
        if owner:
            require_right_to_enter(league, owner)
        try:
            require_room(league, owner)
            require_free_name(league, draft.name, owner or guest or "")
        except Conflict:
            same = league.entries.filter(owner=owner, name_key=name_key(draft.name), disqualified_in=None)
            if owner and (own := same.exclude(status=Entry.Status.REJECTED).first()):
                message = _(
                    "You have entered '%(name)s' already. Replace the sheet of that entry (no. %(id)d)."
                )
                raise Conflict("already_entered", message % {"name": own.name, "id": own.pk}) from None
            raise
        _require_fair_challenge(get_stage(league, stage.number), owner, None, draft)
        person = GuestList(league).add(guest, draft.name, same_player) if guest else Person("")
        if dry_run:
            return Acknowledgement(stage, draft)
        [submission] = add_entries(league, stage, actor, owner, [(person, draft)], now)
        if character and owner:
            ProfileChange.copying(character).save_to(submission.entry)
    return Acknowledgement(stage, draft, submission.entry, submission)


def enter_guests(*, league: League, actor: Actor, guests: Sequence[Guest]) -> list[Entry]:
    """Enter all of them, in seed order, or none. Problems are located by index in `guests`."""
    require_organiser(actor, league)
    stage = stage_on_arrival(league, actor)
    rules = stage.rules_in_force()
    problems: list[Remark] = []
    read, drafts = {}, {}
    for index, guest in enumerate(guests):
        with located(index, gather=problems):
            read[index] = _read(guest.sheet, stage, rules)
    brought = levels_brought(league, map(stage.game.sheet_name, read.values()))
    for index, sheet in read.items():
        with located(index, gather=problems):
            drafts[index] = admit_newcomer(sheet, guests[index].sheet, stage, rules, brought, hints=False)
    with league_lock(league.pk) as league:
        now = require_in_time(league, stage, actor)
        require_qualified(get_stage(league, stage.number), None)
        require_room(league, None, len(guests))
        indexes = list(drafts)
        clashes = name_clashes(
            league, [(draft.name, guests[index].player) for index, draft in drafts.items()]
        )
        clashes |= copies_among(
            get_stage(league, stage.number), [(None, each.sheet) for each in drafts.values()]
        )
        problems += [clash.under(indexes[position]) for position, clash in clashes.items()]
        known, named = GuestList(league), []
        for index, draft in drafts.items():
            guest = guests[index]
            same = guest.same_player
            if same is None and known.is_plainly_meant(guest.player, league.entries_per_player):
                same = True
            try:
                named.append((known.add(guest.player, draft.name, same), draft))
            except Conflict as conflict:
                problems += [problem.under(index) for problem in conflict.problems]
        if problems:
            raise IllegalError(sorted(problems, key=lambda problem: problem.location[0]))
        return [submission.entry for submission in add_entries(league, stage, actor, None, named, now)]


def submit_sheet(*, entry: Entry, actor: Actor, sheet: SheetSource, dry_run: bool = False) -> Acknowledgement:
    """Replace the entry's sheet for the open stage. A withdrawn entry comes back."""
    require_keeper(actor, entry)
    stage = stage_on_arrival(entry.league, actor)
    rules = stage.rules_in_force()
    draft = admit_sheet(_read(sheet, stage, rules), sheet, stage, rules, history_of(entry), hints=True)
    with league_lock(entry.league_id) as league:
        now = require_in_time(league, stage, actor)
        entry = league.entries.get(pk=entry.pk)
        require_keeper(actor, entry)  # It may have been claimed meanwhile.
        if entry.status == Entry.Status.REJECTED:
            message = _("An organiser rejected this entry: %(reason)s")
            raise Conflict("entry_rejected", message % {"reason": entry.rejected_for})
        require_qualified(get_stage(league, stage.number), entry)
        if entry.withdrawn_at:
            if entry.owner:
                require_right_to_enter(league, entry.owner)
            require_room(league, entry.owner)
            if entry.owner and was_put_out(league, entry.owner):
                entry.status = Entry.Status.PENDING
        require_free_name(league, draft.name, entry.holder, renaming=entry)
        _require_fair_challenge(get_stage(league, stage.number), entry.owner, entry, draft)
        if dry_run:
            return Acknowledgement(stage, draft, entry)
        if entry.withdrawn_at:
            returned = {"entry": entry.pk, "withdrawn_at": entry.withdrawn_at, "status": entry.status}
            record(league.trail_id, actor, "entry.returned", **returned)
        if entry.name != draft.name:
            record(league.trail_id, actor, "entry.renamed", entry=entry.pk, old=entry.name, new=draft.name)
            names = entry.places.values_list("name", flat=True).distinct()
            stood = (name_key(league.masks.original(name)) for name in names)
            former = (FormerName(league=league, entry=entry, name_key=key) for key in stood)
            FormerName.objects.bulk_create(former, ignore_conflicts=True)
        entry.name, entry.withdrawn_at = draft.name, None
        entry.name_key = key_to_store(draft.name, entry.name_key)
        entry.save()
        [submission] = store_submissions(league, stage, actor, [(entry, draft)], now)
    return Acknowledgement(stage, draft, entry, submission)


def _require_fair_challenge(stage: Stage, owner: Player | None, entry: Entry | None, draft: Draft) -> None:
    if not stage.hill_before:
        return
    for copy in copies_among(stage, [(entry.pk if entry else None, draft.sheet)]).values():
        raise Conflict(copy.code, copy.message, *copy.location)
    if owner:
        require_a_challenge_left(stage, owner)
    if entry and entry.pk not in may_play(stage):
        require_within_limits(stage.league, 1)


def why_closed(*, league: League, actor: Actor, entry: Entry | None = None) -> Conflict | None:
    """Why the actor could not enter, or send `entry` a sheet, so that a page can say so beforehand."""
    try:
        stage = open_stage_of(league)
        require_in_time(league, stage, actor)
        require_qualified(stage, entry)
        if owner := entry.owner if entry else actor.signed_in():
            require_a_challenge_left(stage, owner)
        if entry is None or entry.withdrawn_at:
            if owner:
                require_right_to_enter(league, owner)
            require_room(league, owner)
    except Conflict as conflict:
        return conflict
    return None


def add_entries(
    league: League,
    stage: Stage,
    actor: Actor,
    owner: Player | None,
    drafts: Sequence[tuple[Person, Draft]],
    now: datetime,
) -> list[Submission]:
    if not league.carry_levels and any(draft.brought for _person, draft in drafts):
        raise Conflict("league_moved", _("The league changed while this was worked out. Send it again."))
    account = owner.opaque_id if owner else None
    waits = owner and (league.approval or was_put_out(league, owner))
    status = Entry.Status.PENDING if waits else Entry.Status.APPROVED
    entries = create_all(
        Entry(
            league=league,
            owner=owner,
            guest=person.name,
            name=d.name,
            name_key=name_key(d.name),
            brought=d.brought,
            entered_at=now,
            status=status,
        )
        for person, d in drafts
    )
    for entry, (person, _draft) in zip(entries, drafts, strict=True):
        entry.same_guest_as, person.id = person.id, person.id or entry.pk
    update_rows(Entry, ["same_guest_as"], ((e.pk, e.same_guest_as) for e in entries if e.same_guest_as))
    details = [
        {
            "entry": entry.pk,
            "name": entry.name,
            "owner": account,
            # The trail names no player.
            "guest": entry.guest_id if entry.guest or entry.same_guest_as else None,
            "status": status,
            **({"brought": entry.brought} if entry.brought else {}),
        }
        for entry in entries
    ]
    sheets = [(entry, draft) for entry, (_person, draft) in zip(entries, drafts, strict=True)]
    return store_submissions(league, stage, actor, sheets, now, created=details)


def respell(league: League, actor: Actor, names: Sequence[tuple[Entry, str]]) -> None:
    """Give entries other spellings of the names that they have. Call it holding the league's lock."""
    if names:
        renamings = [("entry.renamed", {"entry": e.pk, "old": e.name, "new": name}) for e, name in names]
        record_all(league.trail_id, actor, renamings)
        for entry, name in names:
            entry.name = name
        update_rows(Entry, ["name"], ((entry.pk, name) for entry, name in names))


def _read(source: SheetSource, stage: Stage, rules: Any) -> Any:
    with located("sheet"):
        return read_sent(stage.game, source, rules)


def admit_newcomer(
    sheet: Any, source: SheetSource, stage: Stage, rules: Any, levels: Mapping[str, Json], *, hints: bool
) -> Draft:
    """`levels` are from `levels_brought`."""
    brought = levels.get(name_key(stage.game.sheet_name(sheet))) if levels else None
    history = history_brought(stage.game, brought)
    return replace(admit_sheet(sheet, source, stage, rules, history, hints=hints), brought=brought)


def admit_sheet(
    sheet: Any, source: SheetSource, stage: Stage, rules: Any, history: History, *, hints: bool
) -> Draft:
    """Judge a sheet that has been read from `source`."""
    game = stage.game
    stage.league.masks.require_new_name(game.sheet_name(sheet), "sheet", "name")
    for label in filter(stage.league.masks.is_stand_in, game.labels(sheet)):
        stage.league.masks.require_new_name(label, "sheet")
    with located("sheet"):
        admission = game.admit(sheet, history, rules, stage.league.growth)
    return Draft(
        name=game.sheet_name(sheet),
        text=source if isinstance(source, str) else json.dumps(source, ensure_ascii=False),
        sheet=game.write_sheet(sheet),
        hints=game.hints(admission.sheet, rules) if hints else (),
        changes=admission.changes if hints else (),
    )


def stage_on_arrival(league: League, actor: Actor) -> Stage:
    """The open stage, if it was open when the sheet arrived. A sheet is never judged against a later lock."""
    at, coming = actor.arrived_at, league.next_to_lock
    if at is None or (coming and coming.state == Stage.State.OPEN and coming.opened_at <= at):  # type: ignore[operator]
        return open_stage_of(league)
    for missed in Matchday.objects.filter(stage__league=league, opened_at__lte=at, locked_at__gt=at):
        raise _has_locked(str(missed))
    message = _("No stage was open when this sheet arrived. '%(stage)s' has opened since; send it again.")
    raise Conflict("no_open_stage", message % {"stage": open_stage_of(league).title_today})


def _has_locked(title: str) -> Conflict:
    return Conflict("stage_locked", _("'%(stage)s' has just locked.") % {"stage": title})


def require_in_time(league: League, seen: Stage, actor: Actor) -> datetime:
    """When the sheet arrived, if the matchday that was `seen` still takes sheets. Hold the league's lock."""
    require_live(league)
    stage, now = get_same_stage(league, seen), actor.arrived_at or timezone.now()
    if stage.last_locked > seen.last_locked:
        raise _has_locked(seen.title_today)
    if (stage.state, stage.opened_at, stage.matchday) != (Stage.State.OPEN, seen.opened_at, seen.matchday):
        raise Conflict("lock_voided", _("A lock was voided while this sheet was on its way. Send it again."))
    if stage.deadline and now >= stage.deadline:
        message = _("The deadline of '%(stage)s' passed at %(time)s.")
        message %= {"stage": stage.title_today, "time": show_time(stage.deadline, league.time_zone)}
        raise Conflict("deadline_passed", message)
    return now


def _require_still_legal(stage: Stage, checked: Stage, drafts: Sequence[tuple[Entry, Draft]]) -> None:
    """The sheets were `checked` outside the league's lock, and a change or a ruling may have come since."""

    def terms(of: Stage) -> object:
        return of.rules_in_force(), [each.generation for each in of.league.recent_stages]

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
    if any(entry.is_active for entry, _draft in drafts):
        note_challenge(stage)
    submissions = []
    for entry, draft in drafts:
        salt = secrets.token_hex(16)
        submissions.append(
            Submission(
                entry=entry,
                stage=stage,
                matchday=stage.matchday,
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
        earlier = stage.sealed.filter(entry__in=entries).order_by("pk")
        if actor.arrived_at and (newer := earlier.filter(submitted_at__gt=now).first()):
            message = _("A later sheet for '%(name)s' was sealed while this one waited its turn, and stands.")
            raise Conflict("sheet_overtaken", message % {"name": newer.entry.name})
        replaced = dict(earlier.values_list("entry", "receipt"))
    details = [
        {
            **stage.which(),
            "entry": s.entry_id,
            "receipt": s.receipt,
            "replaces": replaced.get(s.entry_id),
        }
        | ({"arrived_at": now} if timezone.now() - now > _LONG_WAIT else {})
        for s in submissions
    ]
    changes = [
        *(("entry.created", each) for each in created),
        *(("sheet.submitted", each) for each in details),
    ]
    records = record_all(stage.league.trail_id, actor, changes)[len(created) :]
    for submission, recorded in zip(submissions, records, strict=True):
        submission.record_number, submission.record_hash = recorded.number, recorded.hash
    return create_all(submissions)
