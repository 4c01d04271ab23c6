from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from django.contrib.admin.models import LogEntry
from django.contrib.auth.hashers import make_password
from django.contrib.auth.password_validation import validate_password
from django.contrib.contenttypes.models import ContentType
from django.core.exceptions import ValidationError
from django.db import IntegrityError, models
from django.utils import timezone
from django.utils.translation import gettext as _

from engine.text.remarks import IllegalError, Remark
from leagues.database import writing
from leagues.errors import Conflict, NotSignedIn
from leagues.players.actors import Actor
from leagues.players.admission import require_admission
from leagues.players.models import Player


def sign_up(*, username: str, password: str, email: str = "", invitation: str | None = "") -> Player:
    """The first admin needs no `invitation`, and gives None."""
    if invitation is not None:
        require_admission(invitation)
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
        if "username" not in faults and Player.objects.is_taken(username):
            problems.insert(0, Remark("username_taken", taken, ("username",)))
        raise IllegalError(problems)
    if Player.objects.is_taken(username):
        raise Conflict("username_taken", taken, "username")
    player.set_password(password)
    try:
        with writing():
            if invitation is not None:
                require_admission(invitation, use=True)
            player.save()
    except IntegrityError:
        raise Conflict("username_taken", taken, "username") from None
    return player


@contextmanager
def account_lock(actor: Actor) -> Iterator[Player]:
    """A transaction holding the actor's row, so that nothing is added to an account while it is deleted.

    Take it before any league's lock, as a deletion does.
    """
    with writing():
        rows = Player.objects.select_for_update(no_key=True).filter(pk=actor.signed_in().pk, is_active=True)
        if (player := rows.first()) is None:
            raise NotSignedIn("account_closed", _("This account has been closed."))
        yield player


def hide_page(*, actor: Actor, hidden: bool) -> Player:
    with account_lock(actor) as player:
        player.page_hidden = hidden
        save_account(player, ["page_hidden"])
    return player


def save_account(player: Player, fields: Iterable[str]) -> None:
    player.save(update_fields=fields)


def erase_identity(player: Player) -> None:
    """Leave only an empty, inactive row, since an entry with no owner would be a guest."""
    # Whatever would go with the row goes now: tokens, the library, invitations and any app's to come.
    for relation in Player._meta.get_fields(include_hidden=True):
        if isinstance(relation, models.ForeignObjectRel) and relation.on_delete is models.CASCADE:
            relation.field.model._base_manager.filter(**{relation.field.name: player}).delete()
    about = LogEntry.objects.filter(content_type=ContentType.objects.get_for_model(Player))
    about.filter(object_id=str(player.pk)).delete()  # The admin's history quotes the username.
    # A new row under the same ids, so that no column is forgotten.
    now = timezone.now()
    Player(
        pk=player.pk,
        opaque_id=player.opaque_id,
        password=make_password(None),
        is_active=False,
        date_joined=now,
        deleted_at=now,
    ).save(force_update=True)


def rename_masked(player: Player, username: str, *, is_masked: bool) -> None:
    player.username, player.is_masked = username, is_masked
    save_account(player, ["username", "is_masked"])
