from django.utils import timezone
from django.utils.translation import gettext as _

from leagues.database import writing
from leagues.errors import Conflict
from leagues.jobs.mail import can_mail
from leagues.notifications.models import Subscription
from leagues.notifications.selectors import player_of_key
from leagues.players.actors import Actor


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
