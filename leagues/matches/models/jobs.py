import zlib

import numpy as np
from django.db import models
from django.utils.translation import pgettext_lazy

from engine.results import Pairs
from leagues.seasons.models import Stage


class Batch(models.Model):
    """Matches for one worker to play. The row is the job; a message only says to look at it."""

    class State(models.TextChoices):
        WAITING = "waiting", pgettext_lazy("job", "Waiting")
        RUNNING = "running", pgettext_lazy("job", "Running")
        FAILED = "failed", pgettext_lazy("job", "Failed")
        DONE = "done", pgettext_lazy("job", "Done")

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
        # Each column counts up in steps, so its differences shrink to almost nothing.
        return zlib.compress(np.diff(pairs.table().T, prepend=0).astype("<i2").tobytes(), level=1)

    @property
    def pairs(self) -> Pairs:
        steps = np.frombuffer(zlib.decompress(self.packed_pairs), "<i2").reshape(-1, self.size)
        return Pairs.from_table(steps.cumsum(axis=1, dtype=np.int32).T)


class Sweep(models.Model):
    """One row: when a sweep last ran."""

    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.at.isoformat()
