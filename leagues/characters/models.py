from django.db import models

from leagues.players.models import Player


class Character(models.Model):
    """A sheet in its owner's library. It is as private as a sealed sheet, so it has no admin page."""

    owner = models.ForeignKey(Player, models.CASCADE, related_name="characters")
    game = models.CharField(max_length=20)
    name = models.TextField()
    rules = models.JSONField(default=dict, help_text="The house rules that the sheet was built for.")
    sheet = models.JSONField()
    updated_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.name
