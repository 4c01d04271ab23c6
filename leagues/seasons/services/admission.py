"""Whether a player may come into a league, and whether an organiser must approve them first."""

from django.utils.translation import gettext as _

from leagues.errors import Conflict
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.seasons.models import Entry, League
from leagues.seasons.selectors.leagues import is_staff, trail_of
from leagues.seasons.settings import Visibility


def require_unbarred(league: League, player: Player, *, by_organiser: bool = False) -> None:
    for bar in league.bars.filter(player=player):
        if by_organiser:
            message = _("%(name)s is barred from this league. Lift the bar first.")
        else:
            message = _("An organiser has barred you from this league: %(reason)s")
        raise Conflict("barred", message % {"name": player.username, "reason": bar.reason})


def require_right_to_enter(league: League, player: Player) -> None:
    """For a new entry, and for one that comes back after a withdrawal.

    Whoever came in by a claim, or while the league was public, has no invitation and needs none.
    """
    require_unbarred(league, player)
    if league.visibility == Visibility.PUBLIC or league.invitations.filter(player=player).exists():
        return
    revoked = trail_of(league).filter(action="invitation.revoked", details__account=str(player.opaque_id))
    if revoked.exists() and not is_staff(Actor(player), league):
        message = _("Your invitation to this league was revoked. Ask an organiser for a new one.")
        raise Conflict("invitation_revoked", message)


def was_put_out(league: League, player: Player) -> bool:
    """Whether an entry of theirs is rejected, or disqualified from the league. Their next one must wait."""
    entries = league.entries.filter(owner=player)
    return (entries.filter(status=Entry.Status.REJECTED) | entries.disqualified()).exists()
