from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from leagues.jobs.rows import SizedJob
from leagues.players.models import Player
from leagues.seasons.models import Stage


class Reverification(SizedJob):
    """A re-verification of a stage that has a table: the job while it runs, and then its report."""

    TASK = "proof.run_reverification"

    class Outcome(models.TextChoices):
        RUNNING = "running", pgettext_lazy("job", "Running")
        AGREES = "agrees", pgettext_lazy("job", "Agrees")
        DIFFERS = "differs", pgettext_lazy("job", "Differs")
        # Nothing differs, but some matches were too long for the referee.
        INCOMPLETE = "incomplete", pgettext_lazy("job", "Incomplete")
        # Only a report of release 1.0.0 has it: a ruling changed the stage meanwhile.
        OVERTAKEN = "overtaken", pgettext_lazy("job", "Overtaken")
        FAILED = "failed", pgettext_lazy("job", "Failed")

    class Step(models.TextChoices):
        TRAIL = "trail", pgettext_lazy("step of a re-verification", "Trail")
        RESULTS = "results", pgettext_lazy("step of a re-verification", "Results")
        # Only a report of release 1.0.0 can have ended at one of these.
        LINEUP = "lineup", pgettext_lazy("step of a re-verification", "Lineup")
        STANDINGS = "standings", pgettext_lazy("step of a re-verification", "Standings")
        USE_COUNTS = "use_counts", pgettext_lazy("step of a re-verification", "Use Counts")

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="reverifications")
    generation = models.PositiveSmallIntegerField(help_text=_("The stage's, when the re-verification began."))
    trail_length = models.PositiveIntegerField(help_text=_("The trail is checked this far."))
    trail_head = models.CharField(max_length=64)
    stored = models.PositiveIntegerField(help_text=_("The stage's matches, superseded ones included."))
    sample = models.PositiveIntegerField(null=True, help_text=_("How many to replay; empty for all."))
    seed = models.BigIntegerField(null=True, help_text=_("Draws the sample."))
    started_by = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    started_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)

    outcome = models.CharField(max_length=20, choices=Outcome, default=Outcome.RUNNING)
    step = models.CharField(max_length=20, choices=Step, default=Step.TRAIL)
    position = models.PositiveIntegerField(default=0, help_text=_("How far through its step it is."))
    error = models.TextField(blank=True)

    differences = models.PositiveIntegerField(default=0)
    skipped = models.PositiveIntegerField(default=0, help_text=_("Matches too long for the referee."))
    findings = models.JSONField(default=list, help_text="The first of each kind; the counts have them all.")

    class Meta:
        verbose_name = "re-verification"
        constraints = [
            models.UniqueConstraint(
                fields=["stage"], condition=Q(outcome="running"), name="one_running_reverification_per_stage"
            )
        ]

    @property
    def total(self) -> int:
        return self.stored if self.sample is None else self.sample

    @property
    def checked(self) -> int:
        return self.position if self.step == self.Step.RESULTS else 0
