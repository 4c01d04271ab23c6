"""What befalls an entry apart from its sheets: withdrawal, approval, rejection, and its story and picture."""

from collections.abc import Iterable

from django.utils import timezone
from django.utils.translation import gettext as _

from leagues.audit.services import record, record_all
from leagues.characters.profiles import ERASE, ProfileChange
from leagues.errors import Conflict
from leagues.names import key_to_store
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League, Stage
from leagues.seasons.selectors.entries import require_keeper
from leagues.seasons.selectors.leagues import require_live, require_organiser
from leagues.seasons.services.eligibility import (
    require_free_name,
    require_place_free,
    require_room,
    require_unbarred,
)
from leagues.seasons.services.hill import note_challenge
from leagues.seasons.services.row_lock import league_lock


def withdraw(*, entry: Entry, actor: Actor) -> None:
    """Leave the entry out of every matchday that has not locked."""
    require_keeper(actor, entry)
    with league_lock(entry.league_id) as league:
        entry = league.entries.get(pk=entry.pk)
        require_keeper(actor, entry)  # It may have been claimed meanwhile.
        if entry.withdrawn_at:
            return
        _require_a_stage_to_come(league)
        mark_withdrawn(entry, actor)


def mark_withdrawn(entry: Entry, actor: Actor) -> None:
    """Call it holding the league's lock."""
    entry.withdrawn_at = timezone.now()
    _leave(entry)
    record(entry.league.trail_id, actor, "entry.withdrawn", entry=entry.pk)


def approve_entry(*, entry: Entry, actor: Actor) -> None:
    """Let a pending entry play, or take back a rejection."""
    require_organiser(actor, entry.league)
    with league_lock(entry.league_id) as league:
        entry = league.entries.get(pk=entry.pk)
        if entry.status == Entry.Status.APPROVED:
            return
        coming = _require_a_stage_to_come(league)
        if entry.owner:
            require_unbarred(league, entry.owner, by_organiser=True)
        if entry.status == Entry.Status.REJECTED and not entry.withdrawn_at:
            require_room(league, entry.owner, by_organiser=True)
            require_place_free(coming, entry)
            name = league.masks.original(entry.name)
            require_free_name(league, name, entry.holder, renaming=entry)
            entry.name_key = key_to_store(name, entry.name_key)
        old = entry.status
        entry.status, entry.rejected_for = Entry.Status.APPROVED, ""
        entry.save()
        record(league.trail_id, actor, "entry.approved", entry=entry.pk, old=old, new=entry.status)
        if coming.sealed.filter(entry=entry).exists():
            note_challenge(coming)


def approve_pending(*, league: League, actor: Actor, entry_ids: Iterable[int]) -> int:
    """Approve those that still wait, and count them. One rejected or withdrawn meanwhile stays so."""
    require_organiser(actor, league)
    with league_lock(league.pk) as league:
        coming = _require_a_stage_to_come(league)
        old, new = Entry.Status.PENDING, Entry.Status.APPROVED
        waiting = league.entries.taking_room().filter(pk__in=entry_ids, status=old)
        ids = sorted(waiting.values_list("pk", flat=True))
        if coming.sealed.filter(entry__in=waiting).exists():
            note_challenge(coming)
        waiting.update(status=new)
        changes = [("entry.approved", {"entry": pk, "old": old, "new": new}) for pk in ids]
        return len(record_all(league.trail_id, actor, changes)) if ids else 0


def reject_entry(*, entry: Entry, actor: Actor, reason: str) -> None:
    """Keep any entry out of every matchday that has not locked."""
    require_organiser(actor, entry.league)
    with league_lock(entry.league_id) as league:
        _require_a_stage_to_come(league)
        entry = league.entries.get(pk=entry.pk)
        old = entry.status
        entry.status, entry.rejected_for = Entry.Status.REJECTED, reason
        _leave(entry)
        record(
            league.trail_id, actor, "entry.rejected", entry=entry.pk, old=old, new=entry.status, reason=reason
        )


def _require_a_stage_to_come(league: League) -> Stage:
    require_live(league)
    if (coming := league.next_to_lock) is None:
        raise Conflict("stage_locked", _("The last stage has locked, so it is too late to change who plays."))
    return coming


def _leave(entry: Entry) -> None:
    if not entry.places.exists():
        entry.name_key = None  # A name that stands in no table is free again.
    entry.save()


def change_profile(
    *, entry: Entry, actor: Actor, story: str | None = None, picture: bytes | None = None
) -> None:
    """None keeps the story or picture, and an empty one removes it."""
    require_keeper(actor, entry)
    change = ProfileChange.read(story, picture)
    with league_lock(entry.league_id) as league:
        entry = league.entries.get(pk=entry.pk)
        require_keeper(actor, entry)  # It may have been claimed meanwhile.
        if entry.status == Entry.Status.REJECTED and (change.story or change.picture):
            raise Conflict("entry_rejected", _("A rejected entry cannot be given a story or a picture."))
        league.masks.require_new_story(change.story or "")
        entry.profile_removed_for = ""
        change.save_to(entry)
        record(league.trail_id, actor, "entry.profile_changed", entry=entry.pk)


def remove_profile(*, entry: Entry, actor: Actor, reason: str) -> None:
    """Take an offensive story and picture down. The owner is shown the reason."""
    require_organiser(actor, entry.league)
    with league_lock(entry.league_id) as league:
        entry = league.entries.get(pk=entry.pk)
        entry.profile_removed_for = reason
        ERASE.save_to(entry)
        record(league.trail_id, actor, "entry.profile_removed", entry=entry.pk, reason=reason)
