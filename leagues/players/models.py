import uuid
from enum import StrEnum
from typing import Any, ClassVar

from allauth.account.models import EmailAddress
from django.contrib.auth.models import AbstractUser, UserManager
from django.core.exceptions import ValidationError
from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from leagues.names import TWIN, key_to_store, name_fault, name_key, twin_key
from leagues.players.fields import ErasableName


class PlayerManager(UserManager["Player"]):
    def get_by_natural_key(self, username: str | None) -> "Player":
        twin = self.filter(username_key=twin_key(username or ""))
        # Only a name with more than ASCII can be a twin.
        found = None if (username or "").isascii() else twin.first()
        return found or self.get(
            Q(username_key=name_key(username or "")) | Q(username=username, is_masked=True)
        )

    def is_taken(self, username: str) -> bool:
        key = name_key(username)
        same = Q(username_key=key) | Q(username_key__startswith=key + TWIN) | Q(username=key, is_masked=True)
        return self.filter(same).exists()


def validate_public_name(username: str) -> None:
    if fault := name_fault(username, of_player=True):
        raise ValidationError(fault.message, fault.code)


def has_a_page(username: str | None, is_active: bool, is_hidden: bool, is_masked: bool) -> bool:
    """One that others can see. A deleted or suspended account has none, and no address can name `..`."""
    return is_active and not (is_hidden or is_masked or username in (".", ".."))


class Player(AbstractUser):
    username = ErasableName(  # type: ignore[misc]
        _("username"),
        max_length=150,
        unique=True,
        null=True,
        validators=[AbstractUser.username_validator, validate_public_name],
    )
    # How the trail names an account, so that the trail can outlive the username.
    opaque_id = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    username_key = models.TextField(unique=True, null=True, editable=False)  # noqa: DJ001
    match_quota = models.PositiveBigIntegerField(
        null=True,
        blank=True,
        help_text=_("Matches across the leagues they found. Empty means the site's default."),
    )
    approved = models.BooleanField(
        default=False, editable=False, help_text=_("An admin trusts their leagues.")
    )
    is_masked = models.BooleanField(
        default=False, editable=False, help_text=_("Their username is a stand-in.")
    )
    email_is_trusted = models.BooleanField(
        default=False,
        editable=False,
        help_text=_("It gets reset links, though nobody was asked to confirm it."),
    )
    two_factor_since = models.DateTimeField(null=True, editable=False)
    page_hidden = models.BooleanField(default=False, editable=False)
    deleted_at = models.DateTimeField(null=True, editable=False)

    objects: ClassVar[PlayerManager] = PlayerManager()

    class Meta:
        verbose_name = "player"

    def __str__(self) -> str:
        return self.username or str(_("(deleted account)"))

    @property
    def has_a_page(self) -> bool:
        return has_a_page(self.username, self.is_active, self.page_hidden, self.is_masked)

    @property
    def confirmed_email(self) -> str:
        """The only address that news and notices go to."""
        return self.email if EmailAddress.objects.filter(user=self, verified=True).exists() else ""

    def _get_session_auth_hash(self, secret: str | None = None) -> str:
        """A session that began without the second factor ends when that is turned on."""
        plain: str = super()._get_session_auth_hash(secret)  # type: ignore[misc]
        return f"{plain} {self.two_factor_since.timestamp()}" if self.two_factor_since else plain

    def save(self, *args: Any, **kwargs: Any) -> None:
        if not self.is_masked:  # Its owner still signs in by the name that is masked.
            self.username_key = key_to_store(self.username, self.username_key) if self.username else None
        # Django's own forms, such as the admin's for one's own password, know nothing of tokens. They also
        # save the whole row as it was before the slow hashing, which would lift a ban made meanwhile.
        if getattr(self, "_password", None) is not None and not self._state.adding:
            self.tokens.all().delete()
            kwargs.setdefault("update_fields", ["password"])
        super().save(*args, **kwargs)


class SignUpCode(models.Model):
    """Lets one person sign up on a site that takes players only by invitation."""

    digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return f"#{self.pk}"


class Scope(StrEnum):
    READ = "read"
    PLAY = "play"
    ORGANISE = "organise"


class Token(models.Model):
    """An API token. Only its hash is kept, so a copy of the database signs nobody in."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    scopes = models.JSONField(null=True, help_text="With none, it can do all that its player can.")
    league = models.ForeignKey("seasons.League", models.CASCADE, null=True, related_name="+")
    expires_at = models.DateTimeField(null=True)
    last_used_at = models.DateTimeField(null=True, help_text="Written only now and then.")

    def __str__(self) -> str:
        return self.name or f"#{self.pk}"
