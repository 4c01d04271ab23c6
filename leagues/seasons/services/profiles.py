"""An entry's story and picture. They are as public as its league; the trail notes only that they changed."""

from django.utils.translation import gettext as _

from leagues.audit.services import record
from leagues.characters.profiles import ERASE, ProfileChange
from leagues.errors import Conflict
from leagues.players.actors import Actor
from leagues.seasons.models import Entry
from leagues.seasons.selectors.entries import require_keeper
from leagues.seasons.selectors.leagues import require_organiser
from leagues.seasons.services.row_lock import league_lock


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
