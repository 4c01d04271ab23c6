from django.db import models

from leagues.jobs.rows import Outgoing
from leagues.players.models import Player
from leagues.seasons.models import League


class Subscription(models.Model):
    """A player's wish for news by e-mail. Without one they get none."""

    player = models.OneToOneField(Player, models.CASCADE, related_name="subscription")
    language = models.CharField(max_length=10)
    site = models.TextField(help_text="Where they asked; links start with it if there is no public URL.")
    since = models.DateTimeField(help_text="Nothing older is sent.")
    last_farewell = models.PositiveBigIntegerField(default=0, help_text="The last deleted league told of.")

    def __str__(self) -> str:
        return str(self.player)


class Bookmark(models.Model):
    league = models.OneToOneField(League, models.CASCADE, related_name="mail_bookmark")
    cursor = models.PositiveIntegerField(default=0, help_text="The last trail record looked at.")

    def __str__(self) -> str:
        return str(self.cursor)


class Letter(Outgoing):
    """News that one player is owed. It is worded when it is sent, and then deleted."""

    subscription = models.ForeignKey(Subscription, models.CASCADE, related_name="letters")
    league = models.ForeignKey(League, models.CASCADE, null=True, related_name="+", db_index=False)
    event = models.CharField(max_length=40, help_text="The action of the trail record that brought it.")
    details = models.JSONField(help_text="Those of the record's details that are a number or a text.")
    happened_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.event} #{self.pk}"
