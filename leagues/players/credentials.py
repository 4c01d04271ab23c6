"""Changing a password or an e-mail address."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from engine.text.remarks import IllegalError, Remark
from leagues.database import writing
from leagues.errors import Forbidden, NotSignedIn
from leagues.players.actors import Actor
from leagues.players.addresses import store_address
from leagues.players.models import Player, Token


def change_password(*, actor: Actor, new_password: str, password: str = "") -> Player:
    """Ends every session, and every token but the actor's own."""
    player = require_password(actor, password)
    hashed = hash_new_password(player, new_password)
    with unchanged(player) as player:
        store_password(player, hashed, keep=actor.token)
    return player


def change_email(*, actor: Actor, email: str, password: str = "") -> Player:
    """Reset links that are still unused stop working, since they are signed over the address."""
    with unchanged(require_password(actor, password)) as player:
        store_address(player, Player.objects.normalize_email(email))
    return player


def require_password(actor: Actor, password: str) -> Player:
    """So that a stolen token or an open browser is not enough to take the account."""
    player = actor.signed_in()
    if not player.has_usable_password():
        require_fresh_sign_in(actor)
    elif not player.check_password(password):
        raise _wrong_password()
    return player


def require_fresh_sign_in(actor: Actor) -> None:
    if not actor.has_just_signed_in:
        raise NotSignedIn("sign_in_again", _("Sign in again in a browser, and do this within ten minutes."))


@contextmanager
def unchanged(player: Player) -> Iterator[Player]:
    """A transaction holding the account's row, if its password is still the one that was checked."""
    with writing():
        rows = Player.objects.select_for_update(no_key=True).filter(pk=player.pk, password=player.password)
        if (current := rows.first()) is None:
            raise _wrong_password()
        yield current


def hash_new_password(player: Player, password: str) -> str:
    """Slow on purpose, so call it holding no lock."""
    try:
        validate_password(password, player)
    except ValidationError as error:
        raise IllegalError(
            Remark("invalid_password", message, ("new_password",)) for message in error.messages
        ) from None
    return make_password(password)


def store_password(player: Player, hashed: str, *, keep: Token | None = None) -> None:
    """Sessions end by themselves: each holds a digest of the password's hash."""
    player.password = hashed
    player.save(update_fields=["password"])
    (player.tokens.exclude(pk=keep.pk) if keep else player.tokens.all()).delete()


def _wrong_password() -> Forbidden:
    return Forbidden("wrong_password", _("That is not this account's present password."), "password")
