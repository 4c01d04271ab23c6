from django.utils.translation import gettext as _

from leagues.errors import NotFound
from leagues.players.models import Player


def get_player(username: str) -> Player:
    try:
        return Player.objects.get_by_natural_key(username)
    except Player.DoesNotExist:
        message = _("There is no player '%(name)s'. They need to sign up first.") % {"name": username}
        raise NotFound("no_such_player", message) from None
