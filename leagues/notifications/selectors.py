from django.core import signing
from django.db.models import Q, QuerySet
from django.utils.crypto import constant_time_compare
from django.utils.translation import gettext as _

from leagues.errors import Forbidden
from leagues.notifications.models import Event, Subscription
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.seasons.models import recent_stages
from leagues.seasons.selectors.leagues import visible_leagues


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


def events_for(actor: Actor) -> QuerySet[Event]:
    """Oldest first, from the leagues that they may still see."""
    leagues = visible_leagues(actor).filter(taken_down_at=None)
    seen = Q(league=actor.only_league) if actor.only_league else Q(league=None) | Q(league__in=leagues)
    return actor.signed_in().events.filter(seen).prefetch_related(recent_stages("league__")).order_by("pk")


def unread_by(player: Player) -> int:
    """A few may be of leagues that they can no longer see. Opening the inbox clears those too."""
    return player.events.filter(is_read=False).count()
