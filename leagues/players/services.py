import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime, timedelta

from django.contrib.auth import authenticate
from django.contrib.auth.password_validation import validate_password
from django.core import signing
from django.core.exceptions import ValidationError
from django.db import IntegrityError, OperationalError, connection, transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from engine.remarks import IllegalError, Remark
from leagues.errors import Conflict, Forbidden, NotFound, NotSignedIn, invalid
from leagues.names import name_key
from leagues.players.actors import Actor
from leagues.players.models import Player, Token
from leagues.players.secrets import digest_of, new_secret

TOKEN_PREFIX = "ffl"
USE_NOTED_EVERY = timedelta(minutes=10)
_FIRST_ADMIN = "first-admin"
_FIRST_ADMIN_SECONDS = 24 * 3600


def sign_up(*, username: str, password: str, email: str = "") -> Player:
    player = Player(username=Player.normalize_username(username), email=email)
    faults: dict[str, list[str]] = {}
    try:
        player.clean_fields(exclude=["password"])
    except ValidationError as error:
        faults |= error.message_dict
    try:
        validate_password(password, player)
    except ValidationError as error:
        faults["password"] = error.messages
    taken = _("The username '%(name)s' is taken. Choose another.") % {"name": username}
    if faults:
        problems = [
            Remark(f"invalid_{field}", message, (field,)) for field in faults for message in faults[field]
        ]
        if "username" not in faults and Player.objects.filter(username_key=name_key(username)).exists():
            problems.insert(0, Remark("username_taken", taken, ("username",)))
        raise IllegalError(problems)
    player.set_password(password)
    try:
        with transaction.atomic():
            player.save()
    except IntegrityError:
        raise Conflict("username_taken", taken, "username") from None
    return player


def issue_token(
    *, username: str, password: str, name: str = "", expires: datetime | timedelta | None = None
) -> tuple[Token, str]:
    """A new token, and its secret, which is shown this once."""
    expires_at = timezone.now() + expires if isinstance(expires, timedelta) else expires
    if isinstance(expires, datetime) and expires <= timezone.now():
        raise invalid("expiry_in_the_past", _("That time has passed. Give a later one."), "expires")
    refusal = NotSignedIn("wrong_credentials", _("The username or the password is wrong."))
    player = authenticate(username=username, password=password)
    if not isinstance(player, Player):
        raise refusal
    secret = new_secret(TOKEN_PREFIX)
    with transaction.atomic():
        # Hashing is slow. A reset that came meanwhile has ended every token, and must end this one too.
        if not Player.objects.select_for_update(no_key=True).filter(pk=player.pk, password=player.password):
            raise refusal
        return player.tokens.create(name=name, digest=digest_of(secret), expires_at=expires_at), secret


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
def account_lock(actor: Actor) -> Iterator[Player]:
    """A transaction holding the actor's row, so that nothing is added to an account while it is deleted.

    Take it before any league's lock, as a deletion does.
    """
    with transaction.atomic():
        rows = Player.objects.select_for_update(no_key=True).filter(pk=actor.signed_in().pk, is_active=True)
        if (player := rows.first()) is None:
            raise NotSignedIn("account_closed", _("This account has been closed."))
        yield player


def first_admin_key() -> str | None:
    """The key of the link that makes the first admin; None once there is one."""
    return None if _has_admin() else signing.dumps(secrets.token_hex(4), salt=_FIRST_ADMIN)


def check_first_admin_key(key: str) -> None:
    refusal = Forbidden("link_used", _("This link has been used or has expired."))
    try:
        signing.loads(key, salt=_FIRST_ADMIN, max_age=_FIRST_ADMIN_SECONDS)
    except signing.BadSignature:
        raise refusal from None
    if _has_admin():
        raise refusal


@transaction.atomic
def make_first_admin(*, key: str, username: str, password: str) -> Player:
    check_first_admin_key(key)
    player = sign_up(username=username, password=password)
    player.is_staff = player.is_superuser = True
    player.save(update_fields=["is_staff", "is_superuser"])
    return player


def _has_admin() -> bool:
    return Player.objects.filter(is_superuser=True).exists()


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
