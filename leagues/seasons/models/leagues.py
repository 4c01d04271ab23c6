from typing import TYPE_CHECKING

from django.db import models
from django.urls import reverse
from django.utils.translation import pgettext_lazy

from engine.games import DEFAULT_GAME
from engine.stages import Method, default_method
from engine.values import BetweenStages, Growth, Json, Levels, Use
from leagues.audit.models import Trail
from leagues.players.models import Player
from leagues.seasons.settings import LEAGUE_SETTINGS, add_columns

if TYPE_CHECKING:
    from leagues.seasons.models.stages import Stage


class League(models.Model):
    """It also has a column for each of `LEAGUE_SETTINGS`. Those that code reads are named here for mypy."""

    name: str
    rules: Json
    levels: str
    use: str
    between_stages: str
    overall: str
    time_zone: str
    visibility: str
    entry_open: bool
    entries_per_player: int
    capacity: int | None
    approval: bool
    counter_search: bool

    slug = models.SlugField(max_length=60, unique=True, help_text="Never changes: receipts depend on it.")
    game = models.CharField(max_length=20, default=DEFAULT_GAME)
    stated_seed = models.CharField(max_length=200, blank=True, help_text="Only a league file gives one.")
    champions = models.JSONField(
        default=list, help_text="Set when the last stage finishes; a tie has several."
    )
    cancelled_at = models.DateTimeField(null=True)
    cancelled_for = models.TextField(blank=True, verbose_name="reason for cancelling")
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

    @property
    def next_to_lock(self) -> "Stage | None":
        return next((stage for stage in self.stages.all() if not stage.is_locked), None)

    @property
    def overall_method(self) -> Method:
        return Method(self.overall) if self.overall else default_method([s.plan for s in self.stages.all()])


add_columns(League, LEAGUE_SETTINGS)


class Invitation(models.Model):
    """Lets a player see and enter a private league. One made with a code has no player until it is used."""

    league = models.ForeignKey(League, models.PROTECT, related_name="invitations", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="invitations")
    digest = models.CharField(max_length=64, blank=True, db_index=True, help_text="Of its unused code.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "player"], name="one_invitation_per_player")]

    def __str__(self) -> str:
        return str(self.player or f"#{self.pk}")


class Bar(models.Model):
    """Keeps a player out of a league."""

    league = models.ForeignKey(League, models.PROTECT, related_name="bars", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="bars")
    reason = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "player"], name="one_bar_per_player")]

    def __str__(self) -> str:
        return str(self.player)


class Staff(models.Model):
    class Role(models.TextChoices):
        ORGANISER = "organiser", pgettext_lazy("role", "Organiser")
        AUDITOR = "auditor", pgettext_lazy("role", "Auditor")

    league = models.ForeignKey(League, models.PROTECT, related_name="staff", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="posts")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        verbose_name_plural = "staff"
        constraints = [models.UniqueConstraint(fields=["league", "player"], name="one_role_per_player")]

    def __str__(self) -> str:
        return f"{self.player} ({self.role})"
