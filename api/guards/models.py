from django.conf import settings
from django.db import models
from django.utils import timezone

from leagues.jobs.sweeping import prune
from leagues.players.models import Player


class Counter(models.Model):
    """Uses of one limit in one window. The key is a keyed hash, so no address or username is kept."""

    key = models.CharField(max_length=64, primary_key=True)
    uses = models.IntegerField()
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key


class StoredReply(models.Model):
    """The reply to a form, or to a request with an Idempotency-Key, encrypted so that only it opens this.

    A form's is empty while the form is being answered.
    """

    key = models.CharField(max_length=64, primary_key=True)
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    ciphertext = models.BinaryField()
    expires_at = models.DateTimeField(db_index=True)

    def __str__(self) -> str:
        return self.key


def forget_expired() -> None:
    """The sweep's step. A closed account's replies go too."""
    now = timezone.now()
    prune(Counter.objects.filter(expires_at__lte=now))
    prune(StoredReply.objects.filter(expires_at__lte=now))
    prune(StoredReply.objects.filter(player__in=Player.objects.filter(is_active=False)))
