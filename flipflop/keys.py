"""The installation's two keys. Each is made only while the database owes nothing to an earlier one.

The database keeps their fingerprints, so every start can tell a key that is missing or wrong.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from allauth.mfa.models import Authenticator
from django.conf import settings
from django.core.exceptions import ImproperlyConfigured
from django.db import OperationalError, connection, transaction
from django.db.models import Model
from django.utils import timezone
from django.utils.crypto import salted_hmac

from engine.proof.signing import Signer
from engine.text.i18n import gettext as _
from engine.text.i18n import gettext_noop as N_
from flipflop import env
from flipflop.data import kept_secret, stored_secret
from flipflop.stored_secrets import encrypt_again
from leagues.audit.models import KeyFingerprint, Record
from leagues.errors import invalid
from leagues.players.models import Player


@dataclass(frozen=True)
class Key:
    name: str
    setting: str
    variable: str
    fingerprint: Callable[[str], str]
    relied_on_by: type[Model]
    """Once this has a row, the key has been used."""
    loss: str

    @property
    def path(self) -> Path:
        return Path(settings.DATA_FOLDER) / f"{self.name}-key"

    @property
    def source(self) -> str:
        return self.variable if env.text(self.variable) else str(self.path)

    @property
    def secret(self) -> str:
        """Empty if there is none."""
        with suppress(ImproperlyConfigured):  # Django's answer for an empty SECRET_KEY.
            if secret := getattr(settings, self.setting):
                return str(secret)
        return stored_secret(self.path)  # Another process may have just made it.

    def is_recorded(self) -> bool:
        """Whether the database knows it as the one in use."""
        return _recorded(self, connection.introspection.table_names()) == self.fingerprint(self.secret)

    def retire(self) -> Path | None:
        """Move its file aside, if it has one. No key is ever deleted."""
        aside = f"{self.path}.retired-{timezone.now():%Y%m%dT%H%M%S%f}"
        return self.path.rename(aside) if self.path.exists() else None


KEYS = {
    key.name: key
    for key in (
        Key(
            KeyFingerprint.SIGNING,
            "SIGNING_KEY",
            "FLIPFLOP_SIGNING_KEY",
            lambda secret: Signer(secret).public_key,
            Record,
            N_("With a new key, players' saved receipts and bundles stop matching this server's key."),
        ),
        Key(
            "secret",
            "SECRET_KEY",
            "SECRET_KEY",
            lambda secret: salted_hmac(
                "flipflop.keys", "fingerprint", secret, algorithm="sha256"
            ).hexdigest(),
            Player,
            N_("With a new key, everyone is signed out, and links that have been mailed stop working."),
        ),
    )
}


def require_keys() -> None:
    """Refuse a key that is missing or wrong, and make one if none has been used. Every start calls it."""
    try:
        tables = connection.introspection.table_names()
    except OperationalError:
        if all(key.secret for key in KEYS.values()):
            return  # A worker outlasts a database that is down, and the others say so themselves.
        raise
    used = [
        key
        for key in KEYS.values()
        if key.relied_on_by._meta.db_table in tables and key.relied_on_by._default_manager.exists()
    ]
    if faults := [fault for key in used if (fault := _fault(key, tables))]:
        raise invalid("wrong_key", "\n".join(faults))
    for key in KEYS.values():
        secret = key.secret or kept_secret(key.path)
        setattr(settings, key.setting, secret)  # It is empty if there was no key when the settings were read.
        if key not in used and _recorded(key, tables) not in (None, key.fingerprint(secret)):
            KeyFingerprint.objects.filter(
                name=key.name
            ).delete()  # It signed nothing, so it is no former key.
        _record(key, secret, tables)


def rotate(key: Key, *, forget: bool = False) -> Path | None:
    """Change to the variable's key if it is set, or else to a new one. Returns the old one's file."""
    tables, retired = connection.introspection.table_names(), None
    given = env.text(key.variable)
    if given and key.is_recorded():
        message = _("%(variable)s holds the key in use. Set it to the new one, and run this again.")
        raise invalid("same_key", message % {"variable": key.variable})
    coming = key.path.with_suffix(".new")  # On disk before anything depends on it.
    new = given or kept_secret(coming)
    with transaction.atomic():
        # With no table for second factors the database is from before anything was encrypted.
        if key.setting == "SECRET_KEY" and Authenticator._meta.db_table in tables:
            encrypt_again([stored_secret(key.path), env.text("FLIPFLOP_OLD_SECRET_KEY")], new, forget=forget)
        _record(key, new, tables)
    if not given:
        retired = key.retire()
        coming.rename(key.path)
    return retired


def _fault(key: Key, tables: list[str]) -> str:
    if not key.secret:
        cause = _("%(path)s is missing, and this database has used that key.")
    elif _recorded(key, tables) not in (None, key.fingerprint(key.secret)):
        cause = _("The key in %(source)s is not the one that this database uses.")
    else:
        return ""
    remedy = _(
        "Restore %(path)s from a backup, or set %(variable)s to what it held. "
        "To change the key on purpose, run `flipflop manage rotatekey %(name)s`."
    )
    values = {"path": key.path, "variable": key.variable, "name": key.name, "source": key.source}
    return f"{cause} {remedy} " % values + _(key.loss)


def _recorded(key: Key, tables: list[str]) -> str | None:
    if KeyFingerprint._meta.db_table not in tables:
        return None
    return KeyFingerprint.objects.filter(name=key.name).order_by("pk").values_list("value", flat=True).last()


def _record(key: Key, secret: str, tables: list[str]) -> None:
    if KeyFingerprint._meta.db_table in tables and _recorded(key, tables) != key.fingerprint(secret):
        KeyFingerprint.objects.create(name=key.name, value=key.fingerprint(secret))
