"""What a site admin can change about an account."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from leagues.accounts.footprint import note_in_trails
from leagues.errors import Forbidden
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.seasons.services.changes import apply

SETTINGS = ("match_quota", "is_active", "is_staff", "is_superuser")
_BEARING_ON_LEAGUES = ("is_active", "is_superuser")


@transaction.atomic
def change_account(*, player: Player, actor: Actor, **settings: Any) -> None:
    """Suspending a player, or making one an admin, is noted in the trails of their leagues."""
    if not actor.runs_the_site:
        raise Forbidden("not_an_admin", _("Only a site admin can do that."))
    player = Player.objects.get(pk=player.pk)
    changed = apply(player, settings, SETTINGS)
    if shown := {name: changed[name] for name in _BEARING_ON_LEAGUES if name in changed}:
        note_in_trails(player, actor, "account.changed", changes=shown)  # First: leagues lock before players.
    player.save(update_fields=changed)
