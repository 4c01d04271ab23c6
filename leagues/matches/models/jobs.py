import zlib
from io import BytesIO

import numpy as np
from django.db import models

from engine.results import Pairs, Results
from leagues.jobs.rows import Job
from leagues.seasons.models import Stage


class Batch(Job):
    """Matches for one worker to play.

    It holds their results until its matchday finishes, since reading them back as rows is slow.
    """

    TASK = "matches.play_batch"

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="batches")
    first_match = models.BigIntegerField(unique=True, help_text="The id of its first match; the rest follow.")
    size = models.PositiveIntegerField()
    packed_pairs = models.BinaryField(help_text="Emptied once its matchday has finished.")
    packed_results = models.BinaryField(default=b"", help_text="Emptied likewise.")
    error = models.TextField(blank=True)

    class Meta:
        verbose_name_plural = "batches"

    @staticmethod
    def pack(pairs: Pairs) -> bytes:
        # Each column counts up in steps, so its differences shrink to almost nothing.
        return zlib.compress(np.diff(pairs.table().T, prepend=0).astype("<i2").tobytes(), level=1)

    @property
    def pairs(self) -> Pairs:
        steps = np.frombuffer(zlib.decompress(self.packed_pairs), "<i2").reshape(-1, self.size)
        return Pairs.from_table(steps.cumsum(axis=1, dtype=np.int32).T)

    @staticmethod
    def pack_results(results: Results) -> bytes:
        table, file = np.column_stack([results.scores, results.lengths]), BytesIO()
        np.save(file, table.astype(np.min_scalar_type(-int(np.abs(table).max()) - 1)))
        return file.getvalue()

    @property
    def results(self) -> Results:
        table = np.load(BytesIO(self.packed_results))
        return Results(self.pairs, table[:, :2].astype(np.int64), table[:, 2].astype(np.int16))


class StageJob(Job):
    """A job that a stage has one of, and that has the stage's id."""

    stage = models.OneToOneField(Stage, models.CASCADE, primary_key=True, related_name="+")

    class Meta:
        abstract = True

    @classmethod
    def start(cls, stage: Stage) -> None:
        cls._default_manager.update_or_create(stage=stage, defaults=cls.afresh())
        cls.wake([stage.pk])


class Advance(StageJob):
    """Moving a locked stage on whenever its batches are played, until its matchday has finished."""

    TASK = "matches.advance_stage"


class Rating(StageJob):
    """Working out a stage's ratings and skill statistics."""

    TASK = "matches.rate_stage"


class Sweep(models.Model):
    """One row: when a sweep last ran."""

    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.at.isoformat()
