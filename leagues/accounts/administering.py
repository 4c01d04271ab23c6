"""The leagues that an account has to do with, and the changes to it that show in them."""

import uuid
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from leagues.audit.services import record
from leagues.matches.models import Ruling
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.players.services import account_lock, held_account, save_account
from leagues.seasons.models import League
from leagues.seasons.services.moderating import mark_league
from leagues.seasons.services.row_lock import league_lock
from leagues.seasons.settings import apply


def leagues_of(player: Player) -> QuerySet[League]:
    """In order of id, which is the order to lock them in."""
    return League.objects.filter(
        Q(created_by=player)
        | Q(pk__in=player.entries.values("league"))
        | Q(pk__in=player.posts.values("league"))
        | Q(pk__in=player.invitations.values("league"))
        | Q(pk__in=player.offers.values("league"))
        | Q(pk__in=player.bars.values("league"))
        | Q(pk__in=player.submissions.values("entry__league"))
        | Q(pk__in=Ruling.objects.filter(made_by=player).values("stage__league"))
    ).order_by("pk")


def note_in_trails(player: Player, actor: Actor, action: str, **details: object) -> int:
    """Returns the number of leagues told. Call it in the transaction that makes the change."""
    ids = list(leagues_of(player).values_list("pk", flat=True))
    for league_id in ids:
        with league_lock(league_id) as league:
            record(league.trail_id, actor, action, account=player.opaque_id, **details)
    return len(ids)


def hide_page(*, actor: Actor, hidden: bool) -> Player:
    """Its leagues' pages then stop linking to it. That is nothing for their trails to record."""
    with account_lock(actor) as player:
        if player.page_hidden != hidden:
            player.page_hidden = hidden
            save_account(player, ["page_hidden"])
            for league_id in leagues_of(player).values_list("pk", flat=True):
                with league_lock(league_id) as league:
                    mark_league(league, revision=uuid.uuid4())
    return player


SETTINGS = ("match_quota", "is_active", "is_staff", "is_superuser", "approved")
_BEARING_ON_LEAGUES = ("is_active", "is_superuser")


@transaction.atomic
def change_account(*, player: Player, actor: Actor, **settings: Any) -> None:
    """Suspending a player, or making one an admin, is noted in the trails of their leagues."""
    actor.require_admin()
    player = held_account(player)
    changed = apply(player, settings, SETTINGS)
    if shown := {name: changed[name] for name in _BEARING_ON_LEAGUES if name in changed}:
        note_in_trails(player, actor, "account.changed", changes=shown)
    save_account(player, changed)
