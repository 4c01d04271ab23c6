"""Whether a sheet could be taken at all, so that a page can say why not before anyone builds one."""

from leagues.errors import Conflict
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League
from leagues.seasons.selectors.leagues import open_stage_of
from leagues.seasons.services.room import require_qualified, require_room
from leagues.seasons.services.sealing import require_in_time


def why_shut(*, league: League, actor: Actor, entry: Entry | None = None) -> Conflict | None:
    """For a new entry of the actor's, or for a new sheet of `entry`. It changes nothing, so takes no lock."""
    try:
        stage = open_stage_of(league)
        require_in_time(league, stage.number, actor)
        require_qualified(stage, entry)
        if entry is None or entry.withdrawn_at:
            require_room(league, entry.owner if entry else actor.signed_in())
    except Conflict as conflict:
        return conflict
    return None
