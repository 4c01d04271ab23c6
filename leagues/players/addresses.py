"""An account's one e-mail address, and its confirmation. django-allauth keeps whether it is confirmed."""

from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress, EmailConfirmationHMAC
from allauth.core import context
from django.utils.translation import gettext as _

from leagues.database import writing
from leagues.errors import Conflict, Forbidden
from leagues.jobs.mail import can_mail
from leagues.players.actors import Actor
from leagues.players.models import Player


def store_address(player: Player, email: str) -> None:
    """Call it in a transaction. A new address is asked to confirm."""
    is_new = email.lower() != player.email.lower()
    if email != player.email:
        player.email, player.email_is_trusted = email, player.email_is_trusted and not is_new
        player.save(update_fields=["email", "email_is_trusted"])
    if is_new:
        EmailAddress.objects.filter(user=player).delete()
        if email:
            _ask(player)


def end_trust(player: Player) -> None:
    """For a sign-in to the pages, which ask the player to confirm their address."""
    if player.email_is_trusted and can_mail():
        player.email_is_trusted = False
        player.save(update_fields=["email_is_trusted"])


def _ask(player: Player) -> bool:
    address = EmailAddress.objects.get_or_create(user=player, email=player.email.lower(), primary=True)[0]
    if is_allowed := get_adapter().should_send_confirmation_mail(context.request, address, False):
        address.send_confirmation(context.request)
    return bool(is_allowed)


@writing()
def ask_to_confirm(*, actor: Actor) -> None:
    player = actor.signed_in()
    if not can_mail():
        raise Conflict("no_mail_server", _("This site sends no e-mail."))
    if not player.email:
        raise Conflict("no_email", _("Give your account an e-mail address first."))
    if player.confirmed_email:
        raise Conflict("already_confirmed", _("The address is confirmed."))
    if not _ask(player):
        raise Conflict("mailed_enough", _("That address has had enough links for one day. Use one of them."))


def confirmation_of(actor: Actor, key: str) -> EmailConfirmationHMAC:
    """The link alone is not enough: a stranger at a mistyped address could confirm it, and then reset."""
    player, confirmation = actor.signed_in(), EmailConfirmationHMAC.from_key(key)
    if not confirmation:
        raise Forbidden("link_used", _("This link has been used or has expired. Ask for a new one."), "key")
    if confirmation.email_address.user_id != player.pk:
        message = _("This link is for another account. Sign in as that one, and open it again.")
        raise Forbidden("not_your_link", message, "key")
    return confirmation


@writing()
def confirm_address(*, actor: Actor, key: str) -> None:
    confirmation_of(actor, key).email_address.set_verified()
