"""A ruling that is too long to work out in a request, and the matches that have been played for such."""

from django.db import models
from django.utils import timezone

from leagues.jobs.rows import SizedJob
from leagues.players.models import Player
from leagues.seasons.models import League, Stage


class RulingJob(SizedJob):
    """A ruling, or its preview, for a worker to make. A refusal leaves it failed, with its `problems`."""

    TASK = "matches.rule"

    stage = models.ForeignKey(Stage, models.CASCADE, related_name="ruling_jobs")
    asked_by = models.ForeignKey(Player, models.CASCADE, related_name="+")
    asked_at = models.DateTimeField(default=timezone.now)
    asked = models.JSONField(help_text="As `make_ruling` takes it.")
    language = models.CharField(max_length=10)
    played = models.PositiveIntegerField(default=0, help_text="The new matches so far.")
    effects = models.JSONField(null=True, help_text="What the ruling changes, with entries by id.")
    problems = models.JSONField(default=list)

    @property
    def dry_run(self) -> bool:
        return bool(self.asked.get("dry_run"))


class KeptMatches(models.Model):
    """Results that a ruling's job has played, so that its next step, or the next job, need not again.

    Matches that are quicker to play again than to read leave only their weight.
    """

    league = models.ForeignKey(League, models.CASCADE, related_name="+", db_index=False)
    digest = models.CharField(max_length=64, help_text="Of the pairs, and of all that their results rest on.")
    results = models.JSONField(help_text="The scores, the lengths and any wear.")
    weight = models.PositiveIntegerField(
        help_text="What they count for in the quota, until a ruling has them."
    )
    played_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name_plural = "kept matches"
        constraints = [models.UniqueConstraint(fields=["league", "digest"], name="matches_kept_once")]

    def __str__(self) -> str:
        return self.digest
