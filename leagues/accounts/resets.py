"""Resetting a forgotten password, by a link that is mailed or that the operator makes."""

# django-allauth ships no types.
# mypy: allow-subclassing-any

import uuid
from dataclasses import dataclass

from allauth.account.forms import UserTokenForm
from allauth.socialaccount.models import SocialAccount
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.urls import reverse
from django.utils.translation import gettext as _

from leagues.accounts.administering import note_in_trails
from leagues.database import writing
from leagues.errors import Conflict, Forbidden
from leagues.players.actors import Actor
from leagues.players.credentials import hash_new_password, store_password
from leagues.players.models import Player
from leagues.players.second_factor import remove_second_factor


class _OperatorsKeys(PasswordResetTokenGenerator):
    """Signed apart from mailed keys, so that one cannot be passed off as the other to escape the trail."""

    key_salt = "leagues.accounts.resets.operator"


_MAILED, _OPERATORS = PasswordResetTokenGenerator(), _OperatorsKeys()


class _EitherKey(PasswordResetTokenGenerator):
    def check_token(self, user: Player | None, token: str | None) -> bool:
        return _MAILED.check_token(user, token) or _OPERATORS.check_token(user, token)


class ResetKeyForm(UserTokenForm):
    """A key dies of age, and when the password, the e-mail address or the last sign-in changes."""

    token_generator = _EitherKey()

    def _get_user(self, account: str) -> Player | None:
        try:
            return Player.objects.filter(opaque_id=uuid.UUID(account), is_active=True).first()
        except ValueError:
            return None


@dataclass(frozen=True)
class Reset:
    player: Player
    by_operator: bool


def mailed_link(player: Player, site: str) -> str:
    return _link(player, site, _MAILED)


def make_reset_link(
    *, player: Player, actor: Actor, site: str, without_second_factor: bool
) -> tuple[str, int]:
    """The link, and how many leagues' trails now tell of it: its holder could read the player's sheets."""
    if not actor.is_operator:
        raise Forbidden("not_the_operator", _("Reset links are made on the server's command line."))
    if not player.is_active:
        raise Conflict("account_inactive", _("This account is suspended. End that first."))
    with writing():
        if without_second_factor:
            remove_second_factor(player)
        return _link(player, site, _OPERATORS), note_in_trails(player, actor, "account.reset_link_made")


def check_reset_key(key: str) -> Reset:
    account, _dot, token = key.partition(".")
    form = ResetKeyForm({"uidb36": account or "-", "key": token})
    if not form.is_valid():
        raise link_used()
    return Reset(form.reset_user, by_operator=_OPERATORS.check_token(form.reset_user, token))


def reset_password(*, key: str, new_password: str) -> Player:
    """Ends every session and token. Providers are unlinked, since whoever held the account could link one."""
    player = check_reset_key(key).player
    hashed = hash_new_password(player, new_password)
    with writing():
        Player.objects.select_for_update(no_key=True).get(pk=player.pk)
        reset = check_reset_key(key)  # Again, under the lock: of two uses at once, one loses.
        SocialAccount.objects.filter(user=player).delete()
        store_password(reset.player, hashed)
        if reset.by_operator:
            note_in_trails(reset.player, Actor(reset.player), "account.reset_link_used")
    return reset.player


def _link(player: Player, site: str, keys: PasswordResetTokenGenerator) -> str:
    key = f"{player.opaque_id.hex}.{keys.make_token(player)}"
    return site.rstrip("/") + reverse("reset-password", args=[key])


def link_used() -> Forbidden:
    return Forbidden("link_used", _("This link has been used or has expired. Ask for a new one."), "key")
