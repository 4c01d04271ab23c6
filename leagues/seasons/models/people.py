"""Who has to do with a league, apart from its entrants: its staff, and those invited or barred."""

from django.db import models
from django.utils.translation import pgettext_lazy

from leagues.players.models import Player
from leagues.seasons.models.leagues import League


class Invitation(models.Model):
    """Lets a player see and enter a private league. One made with a code has no player until it is used."""

    league = models.ForeignKey(League, models.PROTECT, related_name="invitations", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="invitations")
    digest = models.CharField(max_length=64, blank=True, db_index=True, help_text="Of its unused code.")
    is_return = models.BooleanField(
        default=False, help_text="It was made because they played the season before."
    )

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


class Offer(models.Model):
    """A role that its player has yet to accept."""

    league = models.ForeignKey(League, models.CASCADE, related_name="offers", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="offers")
    role = models.CharField(max_length=20, choices=Staff.Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "player"], name="one_offer_per_player")]

    def __str__(self) -> str:
        return f"{self.player} ({self.role})"
