from django.core import signing
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from leagues.errors import Forbidden
from leagues.notifications.models import Subscription
from leagues.players.actors import Actor
from leagues.players.models import Player


def subscription_of(actor: Actor) -> Subscription | None:
    return Subscription.objects.filter(player=actor.signed_in()).first()


def unsubscribe_key(player: Player) -> str:
    """It never expires, can do nothing else, and is signed over the address that it is sent to."""
    signature = signing.Signer(salt=__name__).signature(f"{player.pk} {player.email}")
    return f"{player.pk}.{signature}"


def player_of_key(key: str) -> Player:
    account = key.partition(".")[0]
    player = Player.objects.filter(pk=account).first() if account.isdecimal() and len(account) < 19 else None
    if player is None or not constant_time_compare(key, unsubscribe_key(player)):
        message = _(
            "This link is incomplete, or was sent to an address that the account no longer has. "
            "You can also turn e-mail off on your account page."
        )
        raise Forbidden("wrong_link", message, "key")
    return player
