"""Deleting an account. Its results stay, under its characters' names alone.

Its row stays too, emptied. An entry with no owner would be a guest, whom organisers act for.
"""

from django.utils.translation import gettext as _

from engine.text.i18n import listed
from leagues.accounts.administering import leagues_of
from leagues.audit.services import record
from leagues.characters.models import Picture
from leagues.characters.profiles import erase_pictures
from leagues.errors import Conflict
from leagues.players.actors import Actor
from leagues.players.credentials import require_password, unchanged
from leagues.players.models import Player
from leagues.players.services import erase_identity
from leagues.seasons.models import League, Staff
from leagues.seasons.selectors.agenda import coming_stage
from leagues.seasons.services.entries import withdraw
from leagues.seasons.services.people import erase_sheets_and_profiles, remove_from_league
from leagues.seasons.services.row_lock import league_lock
from leagues.webhooks.services import delete_webhook


def delete_account(*, actor: Actor, password: str = "") -> None:
    with unchanged(require_password(actor, password)) as player:
        leagues = []
        for league_id in leagues_of(player).values_list("pk", flat=True):
            with league_lock(league_id) as league:  # Held until the outer transaction ends.
                leagues.append(league)
        _require_successors(player, leagues)
        for league in leagues:
            _leave(league, player, actor)
        erase_sheets_and_profiles(player)
        erase_pictures(Picture.objects.filter(character__owner=player))
        erase_identity(player)


def _require_successors(player: Player, leagues: list[League]) -> None:
    stranded = [
        league.slug
        for league in leagues
        if not (league.cancelled_at or league.taken_down_at)
        and not all(stage.finished_at for stage in league.recent_stages)
        and _is_last_organiser(player, league)
    ]
    if stranded:
        message = _(
            "You are the last organiser of: %(leagues)s. For each, first appoint another organiser, "
            "cancel it or let it finish."
        )
        raise Conflict("last_organiser", message % {"leagues": listed(stranded)})
    admins = Player.objects.filter(is_superuser=True, is_active=True)
    if player.is_superuser and not admins.exclude(pk=player.pk).exists():
        raise Conflict("last_admin", _("You are this site's last admin. Make another one first."))


def _is_last_organiser(player: Player, league: League) -> bool:
    organisers = league.staff.filter(role=Staff.Role.ORGANISER, player__is_active=True)
    return list(organisers.values_list("player", flat=True)) == [player.pk]


def _leave(league: League, player: Player, actor: Actor) -> None:
    if coming_stage(league):
        for entry in league.entries.filter(owner=player).order_by("pk"):
            withdraw(entry=entry, actor=actor)
    if _is_last_organiser(player, league):  # Their addresses are this player's, and nobody is left to ask.
        for webhook in league.webhooks.order_by("pk"):
            delete_webhook(webhook=webhook, actor=actor)
    remove_from_league(league, player, actor)
    record(league.trail_id, actor, "account.deleted", account=player.opaque_id)
