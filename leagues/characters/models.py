from django.db import models
from django.urls import reverse

from leagues.players.models import Player


class Picture(models.Model):
    """One profile's picture, never changed: a new one has a new id. Apart, so that lists never load it."""

    content = models.BinaryField()

    def __str__(self) -> str:
        return f"#{self.pk}"


class Profile(models.Model):
    """What a character is besides its sheet. Change it through `ProfileChange`."""

    story = models.TextField(blank=True)
    picture = models.OneToOneField(Picture, models.SET_NULL, null=True, related_name="%(class)s")

    class Meta:
        abstract = True


class Character(Profile):
    """A sheet in its owner's library. It is as private as a sealed sheet, so it has no admin page."""

    owner = models.ForeignKey(Player, models.CASCADE, related_name="characters")
    game = models.CharField(max_length=20)
    name = models.TextField()
    rules = models.JSONField(default=dict, help_text="The house rules that the sheet was built for.")
    sheet = models.JSONField()
    updated_at = models.DateTimeField(auto_now=True)

    def __str__(self) -> str:
        return self.name

    @property
    def picture_url(self) -> str | None:
        if not self.picture_id:
            return None
        return reverse("character-picture", args=[self.pk], query={"v": self.picture_id})
