from django.db import models
from django.utils.translation import gettext_lazy as _

from leagues.audit.models import Mask
from leagues.jobs.rows import Outgoing
from leagues.players.models import Player, SignUpCode
from leagues.seasons.models import Entry, League


class Action(models.Model):
    """One thing that a moderator did. It stays in the log when it is undone."""

    class Kind(models.TextChoices):
        TAKE_DOWN = "take_down", _("Take the league down")
        SUSPEND = "suspend", _("Suspend the player")
        MASK = "mask", _("Mask a name or text")
        MASK_USERNAME = "mask_username", _("Mask the username")
        HAND_ON = "hand_on", _("Hand the league on")
        FEATURE = "feature", _("Feature the league")
        APPROVE_LEAGUE = "approve_league", _("Approve the league for the front page")
        APPROVE_PLAYER = "approve_player", _("Approve the player to found leagues")
        INVITE = "invite", _("Invite someone to sign up")
        DISMISS = "dismiss", _("Dismiss the report")

    kind = models.CharField(max_length=20, choices=Kind)
    reason = models.TextField()
    made_by = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    by_an_admin = models.BooleanField(help_text="Then no organiser can undo it.")
    made_at = models.DateTimeField(auto_now_add=True)
    league = models.ForeignKey(League, models.SET_NULL, null=True, related_name="+")
    player = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    until = models.DateTimeField(null=True, db_index=True, help_text="When a suspension ends by itself.")
    earlier_role = models.CharField(max_length=20, blank=True, help_text="Of whoever a league is handed to.")
    masks = models.ManyToManyField(Mask, related_name="actions")
    code = models.ForeignKey(SignUpCode, models.SET_NULL, null=True, related_name="+")
    undone_by = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    undone_at = models.DateTimeField(null=True)
    undone_for = models.TextField(blank=True, help_text="Empty if its time ran out.")

    def __str__(self) -> str:
        return f"{self.kind} #{self.pk}"


class Report(models.Model):
    """A reader's complaint about a league, one of its entries, or a player. Only admins read it."""

    made_by = models.ForeignKey(Player, models.CASCADE, related_name="reports")
    made_at = models.DateTimeField(auto_now_add=True)
    reason = models.TextField()
    league = models.ForeignKey(League, models.CASCADE, null=True, related_name="+")
    entry = models.ForeignKey(Entry, models.CASCADE, null=True, related_name="+")
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+")
    closed_by = models.ForeignKey(Action, models.PROTECT, null=True, related_name="reports")

    def __str__(self) -> str:
        return f"#{self.pk}"

    @property
    def accused(self) -> Player | None:
        """Whoever answers for what is reported, if they have an account."""
        if self.entry:
            return self.entry.owner
        return self.league.created_by if self.league else self.player


class Notice(Outgoing):
    """Tells one player of an action, or of its undoing: on their pages, and once by mail."""

    action = models.ForeignKey(Action, models.PROTECT, related_name="notices")
    player = models.ForeignKey(Player, models.CASCADE, related_name="notices")
    of_undoing = models.BooleanField(default=False)
    in_full = models.BooleanField(default=True, help_text="If not, it names nothing and gives no reason.")
    made_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"#{self.pk}"
