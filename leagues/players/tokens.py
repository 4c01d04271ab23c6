"""Issuing, using and revoking API tokens."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from allauth.account.adapter import get_adapter
from django.contrib.auth import authenticate
from django.db import OperationalError, connection
from django.utils import timezone
from django.utils.translation import gettext as _

from leagues.database import writing
from leagues.errors import NotFound, NotSignedIn, invalid
from leagues.players.actors import Actor
from leagues.players.models import Player, Scope, Token
from leagues.players.second_factor import require_second_factor
from leagues.players.secrets import digest_of, new_secret

TOKEN_PREFIX = "ffl"
USE_NOTED_EVERY = timedelta(minutes=10)


def sign_in(*, username: str, password: str, code: str = "") -> Player:
    player = authenticate(username=username, password=password)
    if not isinstance(player, Player):
        raise _wrong_credentials()
    if not player.is_active:
        get_adapter().respond_user_inactive(None, player)
    require_second_factor(player, code)
    return player


def store_token(
    player: Player,
    *,
    name: str = "",
    expires: datetime | timedelta | None = None,
    scopes: Iterable[str] | None = None,
    league_id: int | None = None,
) -> tuple[Token, str]:
    """A new token for a player who has just proved who they are, and its secret, which is shown this once."""
    expires_at = expiry_of(expires)
    if scopes is not None or league_id:
        scopes = [each.value for each in Scope if scopes is None or each in (Scope.READ, *scopes)]
    secret = new_secret(TOKEN_PREFIX)
    terms = {"name": name, "expires_at": expires_at, "scopes": scopes, "league_id": league_id}
    as_checked = {"password": player.password, "two_factor_since": player.two_factor_since}
    with writing():
        # Hashing is slow. A reset that came meanwhile has ended every token, and must end this one too.
        if not Player.objects.select_for_update(no_key=True).filter(pk=player.pk, **as_checked):
            raise _wrong_credentials()
        return player.tokens.create(digest=digest_of(secret), **terms), secret


def expiry_of(expires: datetime | timedelta | None) -> datetime | None:
    if isinstance(expires, datetime) and expires <= timezone.now():
        raise invalid("expiry_in_the_past", _("That time has passed. Give a later one."), "expires")
    return timezone.now() + expires if isinstance(expires, timedelta) else expires


def _wrong_credentials() -> NotSignedIn:
    return NotSignedIn("wrong_credentials", _("The username or the password is wrong."))


def use_token(secret: str) -> Token:
    token = (
        Token.objects.select_related("player")
        .filter(digest=digest_of(secret), player__is_active=True)
        .first()
    )
    if token is None:
        raise NotSignedIn("invalid_token", _("This token is wrong or has been revoked."))
    now = timezone.now()
    if token.expires_at and token.expires_at <= now:
        message = _("This token expired at %(time)s. Get a new one from /api/v1/tokens/.")
        raise NotSignedIn("token_expired", message % {"time": f"{token.expires_at:%Y-%m-%d %H:%M %Z}"})
    if token.last_used_at is None or now - token.last_used_at >= USE_NOTED_EVERY:
        with _unless_busy():
            Token.objects.filter(pk=token.pk).update(last_used_at=now)
    return token


def revoke_token(*, token_id: int, actor: Actor) -> None:
    deleted, _counts = actor.signed_in().tokens.filter(pk=token_id).delete()
    if not deleted:
        raise NotFound("no_such_token", _("You have no token with that id."))


@contextmanager
def _unless_busy() -> Iterator[None]:
    """SQLite has one write lock, and a read must not queue for it. The token's next request tries again."""
    if connection.vendor != "sqlite" or connection.in_atomic_block:
        yield
        return
    with connection.cursor() as cursor:
        [usual] = cursor.execute("PRAGMA busy_timeout").fetchone()
        cursor.execute("PRAGMA busy_timeout = 10")
        try:
            yield
        except OperationalError:
            pass
        finally:
            cursor.execute(f"PRAGMA busy_timeout = {usual:d}")
