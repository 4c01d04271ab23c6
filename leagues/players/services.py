from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from allauth.account.forms import SignupForm
from django.contrib.admin.models import LogEntry
from django.contrib.auth.hashers import make_password
from django.contrib.contenttypes.models import ContentType
from django.db import IntegrityError, models
from django.utils import timezone
from django.utils.translation import gettext as _

from engine.text.remarks import IllegalError, Remark
from leagues.database import writing
from leagues.errors import Conflict, NotSignedIn
from leagues.players.actors import Actor
from leagues.players.addresses import store_address
from leagues.players.admission import require_admission
from leagues.players.models import Player


def sign_up(*, username: str, password: str, email: str = "", invitation: str | None = "") -> Player:
    """For programs, by the same form as the page. The first admin needs no `invitation`, and gives None."""
    if invitation is not None:
        require_admission(invitation)
    form = SignupForm({"username": username, "password1": password, "email": email})
    problems = [
        Remark("username_taken" if error.code == "username_taken" else f"invalid_{key}", message, (key,))
        for field, errors in form.errors.as_data().items()
        for key in [field.removesuffix("1")]
        for error in errors
        for message in error.messages
    ]
    if [problem.code for problem in problems] == ["username_taken"]:
        raise username_taken(username)
    if problems:
        raise IllegalError(problems)
    player = Player(username=form.cleaned_data["username"], password=make_password(password))
    with writing():
        store_address(register(player, invitation), email)
    return player


def register(player: Player, invitation: str | None) -> Player:
    """Store a new account, however it signed up."""
    try:
        with writing():
            if invitation is not None:
                require_admission(invitation, use=True)
            player.save()
    except IntegrityError:
        raise username_taken(str(player)) from None
    return player


def username_taken(username: str) -> Conflict:
    message = _("The username '%(name)s' is taken. Choose another.") % {"name": username}
    return Conflict("username_taken", message, "username")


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


def held_account(player: Player) -> Player:
    """Return the account as it is now, even if suspended, and hold its row until the transaction ends.

    Call it before taking any league's lock, as a deletion does. The other way round, the two would deadlock.
    """
    player = Player.objects.select_for_update(no_key=True).get(pk=player.pk)
    if player.deleted_at:
        raise Conflict("account_closed", _("This account has been closed."))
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
