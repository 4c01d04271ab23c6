import uuid
from typing import Any, ClassVar

from django.contrib.auth.models import AbstractUser, UserManager
from django.db import models

from leagues.names import name_key


class PlayerManager(UserManager["Player"]):
    def get_by_natural_key(self, username: str | None) -> "Player":
        return self.get(username_key=name_key(username or ""))


class Player(AbstractUser):
    # How the trail names an account, so that the trail can outlive the username.
    opaque_id = models.UUIDField(default=uuid.uuid4, unique=True, editable=False)
    username_key = models.TextField(unique=True, editable=False)
    match_quota = models.PositiveBigIntegerField(
        null=True,
        blank=True,
        help_text="Matches across the leagues they found. Empty means the site's default.",
    )

    objects: ClassVar[PlayerManager] = PlayerManager()

    class Meta:
        verbose_name = "player"

    def save(self, *args: Any, **kwargs: Any) -> None:
        self.username_key = name_key(self.username)
        super().save(*args, **kwargs)


class Token(models.Model):
    """An API token. Only its hash is kept, so a copy of the database signs nobody in."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60, blank=True)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name or f"#{self.pk}"
