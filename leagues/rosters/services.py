"""Importing a roster: all of its rows, or none."""

from collections.abc import Container
from dataclasses import replace
from datetime import datetime
from typing import Any

from django.db.models import OuterRef, Q, Subquery
from django.utils.translation import gettext as _

from engine.text.remarks import IllegalError, Remark
from engine.values import Json
from leagues.audit.models import Record
from leagues.errors import Conflict
from leagues.long_requests import Lane, wait_for_turn
from leagues.names import name_key
from leagues.players.actors import Actor
from leagues.rosters.candidates import Candidate, blaming, choose
from leagues.rosters.cells import on_row
from leagues.rosters.namesakes import Answers, find_people
from leagues.rosters.outcomes import Action, Outcome, Report
from leagues.rosters.reading import is_workbook, read_roster
from leagues.seasons.models import Entry, League, Stage, Submission
from leagues.seasons.selectors.entries import latest_first, may_play
from leagues.seasons.selectors.hill import copies_among
from leagues.seasons.selectors.leagues import get_stage, require_organiser, wait_if_large
from leagues.seasons.selectors.season import histories
from leagues.seasons.selectors.series import levels_brought
from leagues.seasons.selectors.tables import qualifiers, table_of
from leagues.seasons.services.eligibility import (
    name_clashes,
    require_qualified,
    require_room,
    require_within_limits,
)
from leagues.seasons.services.guests import GuestList
from leagues.seasons.services.row_lock import league_lock
from leagues.seasons.services.submitting import (
    Draft,
    add_entries,
    admit_newcomer,
    admit_sheet,
    require_in_time,
    respell,
    stage_on_arrival,
    store_submissions,
)

_FEW_BYTES = 50_000


def import_roster(
    *,
    league: League,
    actor: Actor,
    file: bytes,
    answers: Answers | None = None,
    dry_run: bool = False,
    previewed: str | None = None,
) -> Report:
    """Enter each row as a guest in the open stage. Problems are located at `("rows", number)`.

    With `previewed`, a dry run's fingerprint, it saves only if it would do just what that showed.
    """
    require_organiser(actor, league)
    wait_if_large(league, Lane.CHANGES)
    if len(file) > _FEW_BYTES or is_workbook(file):  # A small workbook can unpack to many rows.
        wait_for_turn(Lane.CHANGES)
    stage, roster = stage_on_arrival(league, actor), read_roster(file)
    rules, problems = stage.rules_in_force(), list(roster.problems)
    chosen = choose(roster, stage.game, rules, answers or {}, problems)
    checked = _check([candidate for candidate, _earlier in chosen], stage, rules)
    with league_lock(league.pk) as league:
        now = require_in_time(league, stage, actor)
        outcomes = _plan([c for c, _earlier in chosen], get_stage(league, stage.number), actor, problems)
        problems += find_people(outcomes, GuestList(league), answers or {})
        changes = [each for each in outcomes if each.action in (Action.ADD, Action.REPLACE)]
        drafts = {}
        for change in changes:
            if isinstance(draft := checked[change.row.number], Draft):
                drafts[change.row.number] = draft
            else:
                problems += draft
        legal = [change for change in changes if change.row.number in drafts]
        sheets = [(each.entry.pk if each.entry else None, drafts[each.row.number].sheet) for each in legal]
        for index, copy in copies_among(stage, sheets).items():
            problems.append(on_row(legal[index].row.number, copy.code, copy.message))
        if problems:
            raise IllegalError(sorted(problems, key=lambda problem: problem.location))
        if newcomers := sum(change.action == Action.ADD for change in changes):
            require_room(league, None, newcomers)
        if changes and stage.hill_before:  # Those who had fallen off come back into its field.
            require_within_limits(league, len(changes))
        outcomes += [_superseded(each, by) for by, earlier in chosen for each in earlier]
        report = Report(stage, sorted(outcomes, key=lambda outcome: outcome.row.number), saved=False)
        if dry_run:
            return report
        if previewed is not None and previewed != report.fingerprint:
            message = _("The file or the league has changed since the preview. Preview it again.")
            raise Conflict("stale_preview", message)
        _save(league, stage, actor, [(change, drafts[change.row.number]) for change in changes], now)
    return replace(report, saved=True)


def _check(candidates: list[Candidate], stage: Stage, rules: Any) -> dict[int, Draft | list[Remark]]:
    """By row, before the lock is taken. A row's problems matter only if it turns out to change something."""
    ids = dict(stage.league.entries.values_list("name_key", "pk"))
    history = histories(stage.league, stage.league.entries.all())
    brought = levels_brought(stage.league, (each.name for each in candidates))
    checked: dict[int, Draft | list[Remark]] = {}
    for each in candidates:
        checked[each.row.number] = problems = list[Remark]()
        with blaming(each.row, problems):
            sent = each.sheet, each.row.sheet, stage, rules
            if entry := ids.get(name_key(each.name)):
                checked[each.row.number] = admit_sheet(*sent, history[entry], hints=False)
            else:
                checked[each.row.number] = admit_newcomer(*sent, brought, hints=False)
    return checked


def _plan(candidates: list[Candidate], stage: Stage, actor: Actor, problems: list[Remark]) -> list[Outcome]:
    league = stage.league
    entered = EntryFinder(league)
    entries = entered.entries
    known = known_sheets(actor, stage)
    active = {entry.pk for entry in entries.values() if entry.is_active}
    through: Container[int] = qualifiers(stage, active).entries if stage.plan.cuts else active
    if stage.is_locked:
        through = may_play(stage) | (
            active - table_of(stage).keys() if stage.plan.takes_latecomers else set()
        )
    firsts: dict[str, int] = {}
    outcomes = []
    for each in candidates:
        key, row = name_key(each.name), each.row
        entry = entered.find(row.player, each.name)
        why = _why_left_alone(entry, key, entry.pk in through) if entry else ""
        # A claim erases the guest's name, so only a second row can show that one is another player's.
        claimed = entry and not entry.is_guest and entry.name_key == key
        if (claimed or not why) and (first := firsts.setdefault(key, row.number)) != row.number:
            cause = _("Row %(row)d also has a character called '%(name)s', and is not the same player's.")
            problems.append(on_row(row.number, "name_taken", cause % {"row": first, "name": each.name}))
        elif why:
            outcomes.append(Outcome(row, each.name, Action.SKIP, why, entry))
        elif entry is None:
            with blaming(row, problems):
                require_qualified(stage, None)
                outcomes.append(Outcome(row, each.name, Action.ADD))
        elif entry.pk not in known:
            note = _("It replaces a sheet that you cannot see, which may or may not differ.")
            outcomes.append(Outcome(row, each.name, Action.REPLACE, note, entry))
        elif known[entry.pk] != stage.game.write_sheet(each.sheet):
            outcomes.append(Outcome(row, each.name, Action.REPLACE, _("Its sheet has changed."), entry))
        else:
            outcomes.append(Outcome(row, each.name, Action.KEEP, "", entry))
    new = [outcome for outcome in outcomes if outcome.action == Action.ADD]
    for index, clash in name_clashes(league, [(outcome.name, outcome.row.player) for outcome in new]).items():
        problems.append(on_row(new[index].row.number, clash.code, clash.message))
    return outcomes


def _why_left_alone(entry: Entry, key: str, qualified: bool) -> str:
    if not entry.is_guest:
        return _(
            "A player has claimed this entry, and now sends its sheets. "
            "If this row is someone else's, rename its character."
        )
    if entry.status == Entry.Status.REJECTED:
        return _("This entry was rejected, and stays so.")
    if entry.is_disqualified:
        return _("This entry was disqualified from the league, and stays so.")
    if entry.withdrawn_at:
        return _("This entry was withdrawn, and stays so.")
    if any(map(entry.league.masks.is_stand_in, (entry.name, entry.guest))):
        return _("Its name or its player's has been masked, so this entry is left as it is.")
    if entry.name_key != key:
        return _("This entry has been renamed '%(name)s'.") % {"name": entry.name}
    return "" if qualified else _("This entry did not qualify for the open stage.")


def _superseded(earlier: Candidate, by: Candidate) -> Outcome:
    note = _("Row %(row)d is this character's latest, and counts instead.") % {"row": by.row.number}
    return Outcome(earlier.row, earlier.name, Action.SKIP, note)


def _save(
    league: League, stage: Stage, actor: Actor, changes: list[tuple[Outcome, Draft]], now: datetime
) -> None:
    new = [(outcome.person, draft) for outcome, draft in changes if outcome.person]
    old = [(outcome.entry, draft) for outcome, draft in changes if outcome.entry is not None]
    submissions = add_entries(league, stage, actor, None, new, now) if new else []
    respell(league, actor, [(entry, draft.name) for entry, draft in old if entry.name != draft.name])
    submissions += store_submissions(league, stage, actor, old, now) if old else []
    by_name = {submission.entry.name: submission for submission in submissions}
    for outcome, draft in changes:
        outcome.entry, outcome.receipt = by_name[draft.name].entry, by_name[draft.name].receipt


def known_sheets(actor: Actor, stage: Stage) -> dict[int, Json]:
    """By entry, the sheet that stands for this stage, if the actor sent it or a lock has revealed it.

    To compare a row with any other sheet would let an organiser test guesses at it.
    """
    submissions = Submission.objects.filter(entry__league=stage.league_id, entry__owner=None)
    own = latest_first(Submission.objects.filter(entry=OuterRef("pk")), stage.league).values("pk")[:1]
    latest = stage.league.entries.filter(owner=None).values(latest=Subquery(own))
    known = Q(pk__in=submissions.revealed().values("pk"))
    if actor.player:
        known |= Q(stage=stage, matchday=stage.matchday, submitted_by=actor.player)
    return dict(Submission.objects.filter(known, pk__in=latest).values_list("entry", "sheet"))


class EntryFinder:
    """Finds the entry that a row made before, even if it has since left, been claimed or been renamed."""

    def __init__(self, league: League) -> None:
        self.entries = {entry.pk: entry for entry in league.entries.defer("story").order_by("pk")}
        renamings = Record.objects.filter(trail=league.trail_id, action="entry.renamed")
        names = [(self.entries[r["entry"]], r["old"]) for r in renamings.values_list("details", flat=True)]
        # Later ones win, so an entry that holds its name comes before one that gave it up.
        original = league.masks.original
        names += [
            (e, original(e.name)) for e in sorted(self.entries.values(), key=lambda e: e.name_key is not None)
        ]
        self._guests = {(key, name_key(name)): e for e, name in names for key in e.former_names}
        self._guests |= {(name_key(original(e.guest)), name_key(name)): e for e, name in names if e.is_guest}
        self._claimed = {name_key(name): e for e, name in names if e.former_guest}

    def find(self, player: str, name: str) -> Entry | None:
        """A claimed entry no longer has its guest's name, so the character's must do."""
        return self._guests.get((name_key(player), name_key(name))) or self._claimed.get(name_key(name))
