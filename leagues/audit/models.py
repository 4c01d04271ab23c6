from collections.abc import Iterable, Sequence
from datetime import UTC
from enum import StrEnum
from typing import Any, NoReturn

from django.conf import settings
from django.db import models
from django.utils.translation import gettext_lazy as _

from engine import digests
from leagues.database import create_all


class AppendOnlyError(TypeError):
    pass


def _refuse(*args: Any, **kwargs: Any) -> NoReturn:
    raise AppendOnlyError("The trail can only be appended to.")


class AppendOnlyQuerySet(models.QuerySet[Any]):
    update = delete = bulk_update = _raw_delete = _refuse

    def bulk_create(self, objs: Iterable[Any], batch_size: int | None = None) -> list[Any]:  # type: ignore[override]
        """With none of the options that overwrite a row."""
        return super().bulk_create(objs, batch_size)


class Trail(models.Model):
    """The head of one league's chain of records."""

    length = models.PositiveIntegerField(default=0)
    head = models.CharField(max_length=64, default=digests.EMPTY_TRAIL)

    objects = AppendOnlyQuerySet.as_manager()

    class Meta:
        base_manager_name = "objects"

    def __str__(self) -> str:
        return f"{self.length}:{self.head}"

    def save(self, **options: Any) -> None:
        if self.pk is not None:
            _refuse()
        super().save(**options)

    delete = _refuse

    def extend(self, records: Sequence["Record"]) -> None:
        """The one way to move the head. Call it holding this row's lock."""
        if records:
            create_all(records)
            self.length, self.head = records[-1].number, records[-1].hash
            super().save(update_fields=["length", "head"])


class Record(models.Model):
    """One change. It holds receipts, never sheets, and names accounts by opaque id."""

    trail = models.ForeignKey(Trail, models.PROTECT, related_name="records", db_index=False)
    number = models.PositiveIntegerField()
    at = models.DateTimeField()
    actor = models.UUIDField(null=True, help_text=_("The account's opaque id; empty for the service itself."))
    action = models.CharField(max_length=40)
    details = models.JSONField()
    previous = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)

    objects = AppendOnlyQuerySet.as_manager()

    class Meta:
        verbose_name = "trail record"
        base_manager_name = "objects"
        constraints = [models.UniqueConstraint(fields=["trail", "number"], name="one_record_per_number")]
        indexes = [models.Index(fields=["trail", "action", "number"], name="records_by_action")]

    def __str__(self) -> str:
        return f"{self.number}. {self.action}"

    save = save_base = delete = _refuse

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


class Mask(models.Model):
    """Something that people must not read, and the stand-in that they read instead."""

    class Part(StrEnum):
        TEXT = "text"
        """A name, label, description or reason, wherever it stands whole in the trail's league."""
        LABELS = "labels"
        STORY = "story"
        PICTURE = "picture"
        USERNAME = "username"

    part = models.CharField(max_length=10)
    trail = models.ForeignKey(Trail, models.PROTECT, null=True, related_name="masks")
    entry = models.PositiveBigIntegerField(null=True, help_text="Whose labels, story or picture it is.")
    player = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, null=True, related_name="+")
    text = models.TextField(blank=True, help_text="The original.")
    stand_in = models.CharField(max_length=20, unique=True)

    def __str__(self) -> str:
        return self.stand_in


class KeyFingerprint(models.Model):
    """One of the installation's keys, past or present. The latest of each name is in use."""

    SIGNING = "signing"

    name = models.CharField(max_length=20)
    value = models.CharField(max_length=64, help_text="For a signing key, its public key.")
    since = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.name} {self.value}"
