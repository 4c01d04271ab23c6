from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from leagues.database import writing
from leagues.errors import Conflict
from leagues.jobs.mail import can_mail
from leagues.notifications.models import Feed, Subscription
from leagues.notifications.selectors import player_of_key
from leagues.players.actors import Actor
from leagues.players.secrets import digest_of, new_secret
from leagues.players.services import account_lock


@writing()
def subscribe(*, actor: Actor, language: str, site: str) -> Subscription:
    """News from now on. Asking again changes only the language and the site."""
    player = actor.signed_in()
    if not can_mail():
        raise Conflict("no_mail_server", _("This site sends no e-mail."))
    if not player.email:
        raise Conflict("no_email", _("Give your account an e-mail address first."))
    wishes = {"language": language, "site": site.rstrip("/")}
    return Subscription.objects.update_or_create(
        player=player, defaults=wishes, create_defaults={**wishes, "since": timezone.now()}
    )[0]


@writing()
def unsubscribe(*, actor: Actor) -> None:
    """Letters that are still waiting go too."""
    Subscription.objects.filter(player=actor.signed_in()).delete()


def unsubscribe_by_link(*, key: str) -> None:
    unsubscribe(actor=Actor(player_of_key(key)))


@writing()
def mark_read(*, actor: Actor, up_to: int | None = None) -> None:
    """All their events, or those as far as that id."""
    unread = actor.signed_in().events.filter(is_read=False)
    (unread.filter(pk__lte=up_to) if up_to else unread).update(is_read=True)


def renew_feed(*, actor: Actor, site: str) -> str:
    """Return a new address for their calendar, which is shown this once. The old one stops."""
    secret = new_secret("ffc")
    with account_lock(actor) as player:
        Feed.objects.update_or_create(player=player, defaults={"digest": digest_of(secret)})
    return site.rstrip("/") + reverse("own-calendar", query={"key": secret})


@writing()
def end_feed(*, actor: Actor) -> None:
    Feed.objects.filter(player=actor.signed_in()).delete()
