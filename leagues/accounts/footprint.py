"""The leagues that an account has to do with."""

from django.db.models import Q, QuerySet

from leagues.audit.services import record
from leagues.matches.models import Ruling
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.seasons.models import League
from leagues.seasons.services.row_lock import league_lock


def leagues_of(player: Player) -> QuerySet[League]:
    """In order of id, which is the order to lock them in."""
    return League.objects.filter(
        Q(created_by=player)
        | Q(pk__in=player.entries.values("league"))
        | Q(pk__in=player.posts.values("league"))
        | Q(pk__in=player.invitations.values("league"))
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
