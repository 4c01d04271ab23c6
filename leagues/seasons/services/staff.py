"""Appointing organisers and auditors."""

from django.utils.translation import gettext as _

from leagues.audit.services import record
from leagues.errors import Conflict
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.seasons.models import League, Staff
from leagues.seasons.selectors.leagues import require_organiser
from leagues.seasons.services.locking import league_lock


def set_role(*, league: League, actor: Actor, player: Player, role: str | None) -> None:
    """Give `player` a role, or with None take it away."""
    with league_lock(league.pk) as league:
        require_organiser(actor, league)
        old = league.staff.filter(player=player).values_list("role", flat=True).first()
        if old == role:
            return
        if old == Staff.Role.ORGANISER and league.staff.filter(role=old).count() == 1:
            raise Conflict("last_organiser", _("A league needs an organiser. Appoint another one first."))
        if role is None:
            league.staff.filter(player=player).delete()
        else:
            league.staff.update_or_create(player=player, defaults={"role": role})
        record(league.trail_id, actor, "staff.changed", account=player.opaque_id, old=old, new=role)
