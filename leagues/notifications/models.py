import uuid

from django.db import models

from leagues.jobs.rows import Outgoing
from leagues.players.models import Player
from leagues.seasons.models import League, Stage


class Event(models.Model):
    """News for one player. It holds no words, so that it is read in any language and under any later mask."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="events")
    league = models.ForeignKey(League, models.CASCADE, null=True, related_name="+")
    kind = models.CharField(max_length=40)
    details = models.JSONField()
    at = models.DateTimeField(db_index=True)
    is_read = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"{self.kind} #{self.pk}"


class Bookmark(models.Model):
    league = models.OneToOneField(League, models.CASCADE, related_name="mail_bookmark")
    cursor = models.PositiveIntegerField(default=0, help_text="The last trail record looked at.")

    def __str__(self) -> str:
        return str(self.cursor)


class Reminder(models.Model):
    """That the players of one lock have been reminded. They never are again, wherever its deadline moves."""

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="reminders", db_index=False)
    matchday = models.PositiveSmallIntegerField()
    times_voided = models.PositiveSmallIntegerField()
    deadline = models.DateTimeField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["stage", "matchday", "times_voided"], name="one_reminder")
        ]

    def __str__(self) -> str:
        return f"#{self.pk}"


class Subscription(models.Model):
    """A player's wish for news by e-mail. Without one they get none."""

    player = models.OneToOneField(Player, models.CASCADE, related_name="subscription")
    language = models.CharField(max_length=10)
    site = models.TextField(help_text="Where they asked; links start with it if there is no public URL.")
    since = models.DateTimeField(help_text="Nothing older is sent.")

    def __str__(self) -> str:
        return str(self.player)


class Letter(Outgoing):
    """An event that is to be mailed. It is worded when it is sent, and then deleted."""

    subscription = models.ForeignKey(Subscription, models.CASCADE, related_name="letters")
    event = models.ForeignKey(Event, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return f"#{self.pk}"


class Date(models.Model):
    """A deadline as calendars were last told it. It outlasts its stage, to say that it is cancelled."""

    league = models.ForeignKey(League, models.CASCADE, related_name="dates")
    stage = models.PositiveBigIntegerField(help_text="Its id.")
    matchday = models.PositiveSmallIntegerField()
    uid = models.UUIDField(default=uuid.uuid4)
    at = models.DateTimeField()
    named = models.CharField(max_length=64, help_text="A digest of its league's and its stage's names.")
    is_cancelled = models.BooleanField(default=False)
    sequence = models.PositiveIntegerField(default=0)
    changed_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stage", "matchday"], name="one_date_per_matchday")]

    def __str__(self) -> str:
        return self.at.isoformat()


class Feed(models.Model):
    """The secret in the address of a player's own calendar."""

    player = models.OneToOneField(Player, models.CASCADE, related_name="feed")
    digest = models.CharField(max_length=64, unique=True)

    def __str__(self) -> str:
        return str(self.player)
