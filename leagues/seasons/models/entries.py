from django.db import models

from leagues.players.models import Player
from leagues.seasons.models.leagues import League
from leagues.seasons.models.stages import Stage


class Entry(models.Model):
    """One character in one league. Everything here is public to whoever can see the league."""

    league = models.ForeignKey(League, models.PROTECT, related_name="entries", db_index=False)
    owner = models.ForeignKey(Player, models.PROTECT, null=True, related_name="entries")
    guest = models.CharField(max_length=150, blank=True, help_text="The player, if they have no account.")
    name = models.TextField()
    name_key = models.TextField(null=True, help_text="Empty once the name is free again.")  # noqa: DJ001
    entered_at = models.DateTimeField()
    withdrawn_at = models.DateTimeField(null=True)

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["league", "name_key"], name="one_entry_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def player_name(self) -> str:
        return self.owner.username if self.owner else self.guest


class Submission(models.Model):
    """A sealed sheet, never changed once written. Read it only through `selectors.entries`."""

    entry = models.ForeignKey(Entry, models.PROTECT, related_name="submissions")
    stage = models.ForeignKey(Stage, models.PROTECT, related_name="submissions")
    text = models.TextField(help_text="As it was sent.")
    sheet = models.JSONField(help_text="The canonical form, which the receipt covers.")
    salt = models.CharField(max_length=64)
    receipt = models.CharField(max_length=64)
    submitted_by = models.ForeignKey(Player, models.PROTECT, null=True, related_name="submissions")
    token_name = models.CharField(max_length=60, blank=True)
    submitted_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.receipt
