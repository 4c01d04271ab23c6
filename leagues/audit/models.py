from datetime import UTC
from typing import Any, NoReturn

from django.db import models

from engine import digests


class AppendOnlyError(TypeError):
    pass


def _refuse(*args: Any, **kwargs: Any) -> NoReturn:
    raise AppendOnlyError("The trail can only be appended to.")


class Trail(models.Model):
    """The head of one league's chain of records."""

    length = models.PositiveIntegerField(default=0)
    head = models.CharField(max_length=64, default=digests.EMPTY_TRAIL)

    def __str__(self) -> str:
        return f"{self.length}:{self.head}"


class RecordQuerySet(models.QuerySet["Record"]):
    update = delete = _refuse


class Record(models.Model):
    """One change. It holds receipts, never sheets, and names accounts by opaque id."""

    trail = models.ForeignKey(Trail, models.PROTECT, related_name="records", db_index=False)
    number = models.PositiveIntegerField()
    at = models.DateTimeField()
    actor = models.UUIDField(null=True, help_text="The account's opaque id; empty for the service itself.")
    action = models.CharField(max_length=40)
    details = models.JSONField()
    previous = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)

    objects = RecordQuerySet.as_manager()

    class Meta:
        verbose_name = "trail record"
        constraints = [models.UniqueConstraint(fields=["trail", "number"], name="one_record_per_number")]

    def __str__(self) -> str:
        return f"{self.number}. {self.action}"

    save = delete = _refuse

    def content(self) -> dict[str, Any]:
        """Exactly what is hashed, and what the API shows beside the hash."""
        return {
            "previous": self.previous,
            "number": self.number,
            "at": self.at.astimezone(UTC).strftime("%Y-%m-%dT%H:%M:%S.%fZ"),
            "actor": str(self.actor) if self.actor else None,
            "action": self.action,
            "details": self.details,
        }
