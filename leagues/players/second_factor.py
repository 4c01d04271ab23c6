"""What the site needs to know of a second factor. django-allauth keeps it, and checks its codes."""

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.utils import timezone
from django.utils.module_loading import import_string
from django.utils.translation import gettext as _

from leagues.errors import NotSignedIn
from leagues.players.models import Player


def note_second_factor(player: Player) -> None:
    """Call it in the transaction that turns one on or off."""
    is_on = Authenticator.objects.filter(user=player, type=Authenticator.Type.TOTP).exists()
    player.two_factor_since = timezone.now() if is_on else None
    player.save(update_fields=["two_factor_since"])


def remove_second_factor(player: Player) -> None:
    Authenticator.objects.filter(user=player).delete()
    note_second_factor(player)


def require_second_factor(player: Player, code: str) -> None:
    """By the same form as the page, and so under the same limit."""
    if not player.two_factor_since:
        return
    if not code:
        message = _(
            "This account has two-factor sign-in. Send the app's code, or a recovery code, as 'code'."
        )
        raise NotSignedIn("code_needed", message, "code")
    form = import_string(settings.MFA_FORMS["authenticate"])({"code": code}, user=player)
    if not form.is_valid():
        raise NotSignedIn("wrong_code", form.errors["code"][0], "code")
