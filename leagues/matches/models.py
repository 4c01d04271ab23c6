import numpy as np
from django.db import models
from django.urls import reverse

from engine.results import Pairs
from leagues.seasons.models import Place, Stage

# A match's id is its stage's id times this, plus its serial number there. So the primary key alone finds a
# stage's matches, orders them and refuses a batch stored twice, and each index saved is seconds saved.
IDS_PER_STAGE = 10**8


def first_match_id(stage_id: int) -> int:
    return stage_id * IDS_PER_STAGE + 1


class MatchQuerySet(models.QuerySet["Match"]):
    def of_stage(self, stage_id: int) -> "MatchQuerySet":
        return self.filter(pk__gte=first_match_id(stage_id), pk__lt=first_match_id(stage_id + 1))


class Match(models.Model):
    """The engine's result. The log is replayed on demand, so it is not stored.

    Checking foreign keys makes storing several times slower; their targets are never deleted instead.
    """

    id = models.BigIntegerField(primary_key=True)
    stage = models.ForeignKey(Stage, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    a = models.ForeignKey(Place, models.DO_NOTHING, related_name="+", db_constraint=False)
    b = models.ForeignKey(Place, models.DO_NOTHING, related_name="+", db_constraint=False)
    score_a = models.BigIntegerField()
    score_b = models.BigIntegerField()
    group = models.SmallIntegerField()
    round = models.SmallIntegerField()
    slot = models.SmallIntegerField()
    generation = models.SmallIntegerField()
    length = models.SmallIntegerField()

    objects = MatchQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "matches"

    def __str__(self) -> str:
        return f"{self.a} v {self.b}"

    def get_absolute_url(self) -> str:
        return reverse("match", args=[self.pk])

    @property
    def winner(self) -> Place | None:
        if self.score_a == self.score_b:
            return None
        return self.a if self.score_a > self.score_b else self.b


class Batch(models.Model):
    """Matches for one worker to play. The row is the job; a message only says to look at it."""

    class State(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        FAILED = "failed"
        DONE = "done"

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="batches")
    first_match = models.BigIntegerField(unique=True, help_text="The id of its first match; the rest follow.")
    size = models.PositiveIntegerField()
    packed_pairs = models.BinaryField(help_text="Emptied once the matches are stored.")
    state = models.CharField(max_length=20, choices=State, default=State.WAITING, db_index=True)
    attempts = models.PositiveSmallIntegerField(default=0)
    due_at = models.DateTimeField(help_text="When the sweep gives up on the last message, or on the lease.")
    error = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "batches"

    def __str__(self) -> str:
        return f"Batch {self.pk}"

    @staticmethod
    def pack(pairs: Pairs) -> bytes:
        return pairs.table().astype("<i2").tobytes()

    @property
    def pairs(self) -> Pairs:
        return Pairs.from_table(
            np.frombuffer(self.packed_pairs, "<i2").reshape(self.size, -1).astype(np.int32)
        )


class Standing(models.Model):
    stage = models.ForeignKey(Stage, models.PROTECT, related_name="standings", db_index=False)
    position = models.PositiveIntegerField(help_text="The row's number; ranks can be shared.")
    place = models.OneToOneField(Place, models.PROTECT, related_name="standing")
    rank = models.PositiveIntegerField()
    tied = models.BooleanField()
    points = models.FloatField()
    wins = models.PositiveIntegerField()
    draws = models.PositiveIntegerField()
    losses = models.PositiveIntegerField()
    values = models.JSONField(help_text="By criterion.")
    decided_by = models.CharField(max_length=40, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stage", "position"], name="one_row_per_position")]

    def __str__(self) -> str:
        return f"{self.rank}. {self.place}"


class Sweep(models.Model):
    """One row: when a sweep last ran."""

    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.at.isoformat()
