import uuid

from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from leagues.encryption import EncryptedText
from leagues.jobs.rows import Outgoing
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.seasons.models import League
from leagues.seasons.selectors.leagues import is_organiser


class Event(models.TextChoices):
    OPENED = "stage.opened", pgettext_lazy("webhook event", "Opened")
    DEADLINE_NEAR = "stage.deadline_near", pgettext_lazy("webhook event", "Deadline Near")
    HELD = "stage.held", pgettext_lazy("webhook event", "Held")
    LOCKED = "stage.locked", pgettext_lazy("webhook event", "Locked")
    MATCHDAY_FINISHED = "matchday.finished", pgettext_lazy("webhook event", "Matchday Finished")
    FINISHED = "stage.finished", pgettext_lazy("webhook event", "Finished")
    CORRECTED = "stage.corrected", pgettext_lazy("webhook event", "Corrected")
    VOIDED = "stage.voided", pgettext_lazy("webhook event", "Voided")


PING = "ping"


class Webhook(models.Model):
    """Its URL is a secret, as a Discord one is, so it has no admin page and is never logged.

    `secret` cannot be stored as a digest, since signing needs the secret itself.
    """

    class Style(models.TextChoices):
        STANDARD = "standard", pgettext_lazy("webhook style", "Standard")
        DISCORD = "discord", pgettext_lazy("webhook style", "Discord")

    class Cause(models.TextChoices):
        """Why the service turned it off."""

        GONE = "gone", _("Its receiver says that it is gone. Give it a new URL, or delete it.")
        UNAUTHORISED = "unauthorised", _("Discord does not accept its URL. Give it a new one, or delete it.")
        ORPHANED = (
            "orphaned",
            _("Whoever gave its URL is no longer an organiser. Take it over, or delete it."),
        )

    league = models.ForeignKey(League, models.CASCADE, related_name="webhooks")
    set_by = models.ForeignKey(
        Player, models.PROTECT, null=True, related_name="+", help_text="Who gave the URL."
    )
    url = EncryptedText()
    secret = EncryptedText()
    style = models.CharField(max_length=20, choices=Style, default=Style.STANDARD)
    language = models.CharField(max_length=10, help_text="Of Discord messages.")
    events = models.JSONField()
    warning_minutes = models.PositiveIntegerField(default=24 * 60, help_text="When a deadline is near.")
    active = models.BooleanField(default=True)
    turned_off_for = models.CharField(max_length=20, choices=Cause, blank=True)
    quiet_until = models.DateTimeField(null=True, help_text="Its receiver asked for nothing before this.")
    cursor = models.PositiveIntegerField(help_text="The last trail record that has been looked at.")
    warned_of = models.CharField(max_length=60, blank=True, help_text="The deadline last announced.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"#{self.pk}"

    @property
    def is_orphaned(self) -> bool:
        """Whoever gave the URL hears no more once they are not an organiser, or are suspended."""
        giver = self.set_by
        return giver is not None and not (giver.is_active and is_organiser(Actor(giver), self.league))

    def wants(self, event: str) -> bool:
        return self.active and event in self.events and not (self.league.taken_down_at or self.is_orphaned)


class Delivery(Outgoing):
    """One event for one webhook. Every attempt sends the same id and body."""

    class State(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("job", "Waiting")
        DELIVERED = "delivered", pgettext_lazy("job", "Delivered")
        FAILED = "failed", pgettext_lazy("job", "Failed")
        DROPPED = "dropped", pgettext_lazy("job", "Dropped")

    webhook = models.ForeignKey(Webhook, models.CASCADE, related_name="deliveries")
    uid = models.UUIDField(default=uuid.uuid4)
    event = models.CharField(max_length=40)
    body = models.TextField()
    warns_of = models.CharField(max_length=60, blank=True, help_text="The deadline that it announces.")
    state = models.CharField(max_length=20, choices=State, default=State.WAITING)
    deferrals = models.PositiveSmallIntegerField(
        default=0, help_text="Attempts that met a rate limit, and so do not count against it."
    )
    attempted_at = models.DateTimeField(null=True)
    status = models.PositiveSmallIntegerField(null=True, help_text="Of the last answer.")
    failure = models.CharField(max_length=30, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "deliveries"

    def __str__(self) -> str:
        return self.message_id

    @property
    def message_id(self) -> str:
        return f"msg_{self.uid.hex}"

    @property
    def counted(self) -> int:
        return self.attempts - self.deferrals
