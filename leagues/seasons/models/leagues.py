from django.db import models
from django.urls import reverse

from engine.game import BetweenStages, Growth, Levels, Use
from engine.games import DEFAULT_GAME
from leagues.audit.models import Trail
from leagues.players.models import Player


class League(models.Model):
    class Visibility(models.TextChoices):
        PUBLIC = "public"
        PRIVATE = "private"

    slug = models.SlugField(max_length=60, unique=True, help_text="Never changes: receipts depend on it.")
    name = models.CharField(max_length=120)
    description = models.TextField(blank=True)
    game = models.CharField(max_length=20, default=DEFAULT_GAME)
    rules = models.JSONField(default=dict, help_text="House rules, laid over the game's original ones.")
    levels = models.CharField(max_length=20, default=Levels.CHOSEN.value)
    use = models.CharField(max_length=20, default=Use.STAGE.value)
    between_stages = models.CharField(max_length=20, default=BetweenStages.LEVELS.value)
    time_zone = models.CharField(max_length=60, default="UTC")
    visibility = models.CharField(max_length=20, choices=Visibility, default=Visibility.PUBLIC)
    entry_open = models.BooleanField(default=True, help_text="Whether new entries are taken.")
    entries_per_player = models.PositiveIntegerField(default=1)
    trail = models.OneToOneField(Trail, models.PROTECT, related_name="league")
    created_by = models.ForeignKey(Player, models.PROTECT, null=True, related_name="founded")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("league", args=[self.slug])

    @property
    def growth(self) -> Growth:
        return Growth(Levels(self.levels), Use(self.use), BetweenStages(self.between_stages))


class Staff(models.Model):
    class Role(models.TextChoices):
        ORGANISER = "organiser"
        AUDITOR = "auditor"

    league = models.ForeignKey(League, models.PROTECT, related_name="staff", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="posts")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        verbose_name_plural = "staff"
        constraints = [models.UniqueConstraint(fields=["league", "player"], name="one_role_per_player")]

    def __str__(self) -> str:
        return f"{self.player} ({self.role})"
