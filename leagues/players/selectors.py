from django.db.models import QuerySet
from django.utils.translation import gettext as _

from leagues.errors import NotFound
from leagues.players.actors import Actor
from leagues.players.models import Player, Token


def get_player(username: str) -> Player:
    try:
        return Player.objects.get_by_natural_key(username)
    except Player.DoesNotExist:
        message = _("There is no player '%(name)s'. They need to sign up first.") % {"name": username}
        raise NotFound("no_such_player", message) from None


def tokens_of(actor: Actor) -> QuerySet[Token]:
    """Newest first."""
    return actor.signed_in().tokens.select_related("league").order_by("-pk")
