"""Deleting an account. Its results stay, under its characters' names alone.

Its row stays too, emptied. An entry with no owner would be a guest, whom organisers act for.
"""

from django.contrib.admin.models import LogEntry
from django.contrib.auth.hashers import make_password
from django.contrib.contenttypes.models import ContentType
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext as _

from engine.i18n import listed
from leagues.accounts.credentials import require_password, unchanged
from leagues.accounts.footprint import leagues_of
from leagues.audit.services import record
from leagues.characters.models import Picture
from leagues.errors import Conflict
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.seasons.models import Absence, League, Staff, Submission
from leagues.seasons.services.membership import withdraw
from leagues.seasons.services.row_lock import league_lock
from leagues.webhooks.services import delete_webhook


def delete_account(*, actor: Actor, password: str) -> None:
    with unchanged(require_password(actor, password)) as player:
        leagues = []
        for league_id in leagues_of(player).values_list("pk", flat=True):
            with league_lock(league_id) as league:  # Held until the outer transaction ends.
                leagues.append(league)
        _require_successors(player, leagues)
        for league in leagues:
            _leave(league, player, actor)
        _erase_sheets(player)
        _erase_profiles(player)
        _erase_identity(player)


def _require_successors(player: Player, leagues: list[League]) -> None:
    stranded = [
        league.slug
        for league in leagues
        if not league.cancelled_at
        and not all(stage.finished_at for stage in league.stages.all())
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
    if not league.cancelled_at and not all(stage.is_locked for stage in league.stages.all()):
        for entry in league.entries.filter(owner=player).order_by("pk"):
            withdraw(entry=entry, actor=actor)
    if _is_last_organiser(player, league):  # Their addresses are this player's, and nobody is left to ask.
        for webhook in league.webhooks.order_by("pk"):
            delete_webhook(webhook=webhook, actor=actor)
    for post in league.staff.filter(player=player):
        record(league.trail_id, actor, "staff.changed", account=player.opaque_id, old=post.role, new=None)
        post.delete()
    for invitation in league.invitations.filter(player=player):
        record(
            league.trail_id, actor, "invitation.revoked", invitation=invitation.pk, account=player.opaque_id
        )
    record(league.trail_id, actor, "account.deleted", account=player.opaque_id)


def _erase_sheets(player: Player) -> None:
    """Every receipt stays in the trail. Sheets that this player sent for guests are the guests', and stay."""
    own = Submission.objects.filter(entry__owner=player)
    own.filter(places=None).delete()
    own.update(text="")  # A lineup reveals the canonical sheet, never the comments around it.
    player.submissions.update(token_name="")
    Absence.objects.filter(entry__owner=player).update(problems=[])


def _erase_profiles(player: Player) -> None:
    Picture.objects.filter(entry__owner=player).only("pk").delete()
    Picture.objects.filter(character__owner=player).only("pk").delete()
    player.entries.update(story="")


def _erase_identity(player: Player) -> None:
    # Whatever would go with the row goes now: tokens, the library, invitations and any app's to come.
    for relation in Player._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ForeignObjectRel) and relation.on_delete is models.CASCADE:
            relation.field.model._base_manager.filter(**{relation.field.name: player}).delete()
    about = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(Player))
    about.filter(object_id=str(player.pk)).delete()  # The admin's history quotes the username.
    # A new row under the same ids, so that no column is forgotten.
    now = timezone.now()
    Player(
        pk=player.pk,
        opaque_id=player.opaque_id,
        password=make_password(None),
        is_active=False,
        date_joined=now,
        deleted_at=now,
    ).save(force_update=True)
