"""What a site admin can change about an account."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from leagues.accounts.footprint import note_in_trails
from leagues.errors import Conflict, Forbidden
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.players.services import save_account
from leagues.seasons.settings import apply

SETTINGS = ("match_quota", "is_active", "is_staff", "is_superuser")
_BEARING_ON_LEAGUES = ("is_active", "is_superuser")


@transaction.atomic
def change_account(*, player: Player, actor: Actor, **settings: Any) -> None:
    """Suspending a player, or making one an admin, is noted in the trails of their leagues."""
    if not actor.runs_the_site:
        raise Forbidden("not_an_admin", _("Only a site admin can do that."))
    # The account before its leagues, as a deletion takes them. The other way round, the two would deadlock.
    player = Player.objects.select_for_update(no_key=True).get(pk=player.pk)
    if player.deleted_at:
        raise Conflict("account_closed", _("This account has been closed."))
    changed = apply(player, settings, SETTINGS)
    if shown := {name: changed[name] for name in _BEARING_ON_LEAGUES if name in changed}:
        note_in_trails(player, actor, "account.changed", changes=shown)
    save_account(player, changed)
