"""The signed-in player, and an entry that is theirs to keep."""

from django.http import HttpRequest

from leagues.players.actors import Actor
from leagues.seasons.models import Entry
from leagues.seasons.selectors.entries import get_entry, require_keeper
from leagues.seasons.selectors.leagues import get_league


def player_of(request: HttpRequest) -> Actor:
    actor = Actor.of(request)
    actor.signed_in()
    return actor


def kept_entry(actor: Actor, slug: str, entry_id: int) -> Entry:
    entry = get_entry(get_league(actor, slug), entry_id)
    require_keeper(actor, entry)
    return entry
