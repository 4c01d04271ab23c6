from django.db import models
from django.utils.translation import pgettext_lazy

from leagues.players.models import Player
from leagues.seasons.models import Stage


class Ruling(models.Model):
    """An organiser's decision on a finished stage. It is never changed; a further ruling can undo it."""

    class Kind(models.TextChoices):
        DISQUALIFY = "disqualify", pgettext_lazy("ruling", "Disqualify")
        OVERRULE = "overrule", pgettext_lazy("ruling", "Overrule")
        BREAK_TIE = "break_tie", pgettext_lazy("ruling", "Break Tie")
        REPLAY = "replay", pgettext_lazy("ruling", "Replay")
        UNDO = "undo", pgettext_lazy("ruling", "Undo")

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="rulings", db_index=False)
    number = models.PositiveSmallIntegerField()
    kind = models.CharField(max_length=20, choices=Kind)
    details = models.JSONField(help_text="Entries are named by id.")
    reason = models.TextField()
    made_by = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    made_at = models.DateTimeField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["stage", "number"], name="one_ruling_per_number")]

    def __str__(self) -> str:
        return f"{self.number}. {self.kind}"
