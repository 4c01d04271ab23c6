import numpy as np
from django.db import models

from engine.results import Pairs
from leagues.seasons.models import Stage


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


class Sweep(models.Model):
    """One row: when a sweep last ran."""

    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.at.isoformat()
