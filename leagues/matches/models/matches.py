"""Matches as they were played, and the rulings and verdicts beside them."""

from collections.abc import Set
from functools import cached_property
from math import comb

import numpy as np
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, pgettext_lazy

from engine.formats.round_robin import berger_rows
from engine.season.dice import pairing_seed
from engine.stages import MatchName, Reason
from engine.stages.verdicts import SUPERSEDED, VOIDED
from leagues.players.models import Player
from leagues.seasons.models import Place, Stage
from leagues.seasons.models.stages import Terms

# A match's id is its stage's id times this, plus its serial number there. So the primary key alone finds a
# stage's matches, orders them and refuses a batch stored twice, and each index saved is seconds saved.
IDS_PER_STAGE = 10**8


def first_match_id(stage_id: int) -> int:
    return stage_id * IDS_PER_STAGE + 1


def current_ids(stage: Stage) -> range:
    """The stage's matches since its last replay, in the order that they were planned."""
    first = first_match_id(stage.pk)
    return range(first + stage.before_replay, first + stage.planned)


def winner_of(
    a: int, b: int, score_a: int, score_b: int, reason: str | None, ruled: int | None
) -> int | None:
    """Which of two places won, after any verdict: `reason` and `ruled` are its reason and its winner."""
    if reason and reason not in (SUPERSEDED, VOIDED):
        return ruled
    return None if score_a == score_b else a if score_a > score_b else b


class Generation(models.Model):
    """A stage from its first lock, or from a ruling or a void. Its matches replay under this for ever."""

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="generations", db_index=False)
    number = models.PositiveSmallIntegerField()
    rules_version = models.PositiveSmallIntegerField()
    entrants = models.PositiveIntegerField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["stage", "number"], name="one_generation_per_number")]

    def __str__(self) -> str:
        return f"Generation {self.number}"

    @classmethod
    def begin(cls, stage: Stage) -> None:
        """Store the stage's present one."""
        cls.objects.create(
            stage=stage, number=stage.generation, rules_version=stage.game.version, entrants=stage.entrants
        )


class Match(models.Model):
    """The engine's result. The log is replayed on demand, so it is not stored.

    Checking foreign keys makes storing several times slower; their targets are never deleted instead.
    """

    id = models.BigIntegerField(primary_key=True)
    stage = models.ForeignKey(Stage, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    a = models.ForeignKey(Place, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    b = models.ForeignKey(Place, models.DO_NOTHING, related_name="+", db_constraint=False, db_index=False)
    score_a = models.BigIntegerField()
    score_b = models.BigIntegerField()
    group = models.SmallIntegerField()
    round = models.SmallIntegerField()
    slot = models.SmallIntegerField()
    generation = models.SmallIntegerField()
    length = models.SmallIntegerField()
    in_schedule = models.BooleanField(
        default=False, help_text=gettext_lazy("A schedule finds it, so no index needs to.")
    )

    class Meta:
        verbose_name_plural = "matches"
        indexes = [
            models.Index(fields=[seat], condition=models.Q(in_schedule=False), name=f"match_by_seat_{seat}")
            for seat in "ab"
        ]

    def __str__(self) -> str:
        return f"{self.a} v {self.b}"

    def get_absolute_url(self) -> str:
        return reverse("match", args=[self.pk])

    @cached_property
    def terms(self) -> Terms:
        return self.stage.terms_of(self.pk - first_match_id(self.stage_id), self.round)

    @property
    def seed(self) -> str | None:
        return pairing_seed(self.terms.dice, self.group, self.round, self.slot)

    @property
    def played_in(self) -> Generation:
        return self.stage.generations.all()[self.generation - 1]

    @cached_property
    def name(self) -> MatchName:
        return self.terms.plan.match_name(self.played_in.entrants, self.group, self.round, self.slot)

    @cached_property
    def ruled(self) -> "Verdict | None":
        if self.terms.void:
            return Verdict(counts=False, reason=VOIDED)
        if self.pk < current_ids(self.stage).start:
            return Verdict(counts=False, reason=SUPERSEDED)
        return getattr(self, "verdict", None)

    @property
    def winner(self) -> Place | None:
        verdict = (self.ruled.reason, self.ruled.winner_id) if self.ruled else (None, None)
        won = winner_of(self.a_id, self.b_id, self.score_a, self.score_b, *verdict)
        return None if won is None else self.a if won == self.a_id else self.b


class Schedule(models.Model):
    """A large round robin that was planned all at once, so that its ids follow the Berger tables.

    It stands in for the indexes on its matches' seats, which would take twice as long to store as the rows.
    It keeps its own copy of the lineup, since a void or a ruling can seat the stage afresh.
    """

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="schedules")
    first_match = models.BigIntegerField(unique=True)
    size = models.PositiveIntegerField()
    groups = models.JSONField(help_text="Each group's places, in seed order.")

    def __str__(self) -> str:
        return f"{self.size} matches from {self.first_match}"

    def match_ids(self, places: Set[int], against: Set[int] | None = None) -> list[int]:
        """Those in which one of the `places` meets anyone, or one of those that it is `against`."""
        found, first = [], self.first_match
        for members in self.groups:
            if not places.isdisjoint(members):
                own = [seat for seat, place in enumerate(members) if place in places]
                others = [seat for seat, place in enumerate(members) if against is None or place in against]
                a, b = np.meshgrid(own, np.array(others, np.int64))
                found += (first + berger_rows(len(members), a[a != b], b[a != b])).tolist()
            first += comb(len(members), 2)
        return found


class Wear(models.Model):
    """Stands beside each match of a game that has wear, so that a tally only has to add up."""

    match = models.OneToOneField(
        Match, models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="+"
    )
    counts = models.JSONField(help_text="A list for each side, in the game's own terms.")

    class Meta:
        verbose_name_plural = "wear"

    def __str__(self) -> str:
        return str(self.counts)


class Verdict(models.Model):
    """Stands beside a match that does not simply go to the higher score. Each ruling redoes them."""

    match = models.OneToOneField(Match, models.DO_NOTHING, primary_key=True, db_constraint=False)
    stage = models.ForeignKey(Stage, models.PROTECT, related_name="verdicts")
    winner = models.ForeignKey(Place, models.PROTECT, null=True, related_name="+", db_index=False)
    counts = models.BooleanField()
    reason = models.CharField(max_length=20)

    def __str__(self) -> str:
        if self.reason == SUPERSEDED:
            return _("After a ruling, this match no longer stands.")
        if self.reason == VOIDED:
            return _("The lock of this match was voided, so it counts for nothing.")
        return Reason(self.reason).sentence


class Ruling(models.Model):
    """An organiser's decision on a stage's results. It is never changed; a further ruling can undo it."""

    class Kind(models.TextChoices):
        DISQUALIFY = "disqualify", pgettext_lazy("ruling", "Disqualify")
        OVERRULE = "overrule", pgettext_lazy("ruling", "Overrule")
        BREAK_TIE = "break_tie", pgettext_lazy("ruling", "Break Tie")
        REPLAY = "replay", pgettext_lazy("ruling", "Replay")
        UNDO = "undo", pgettext_lazy("ruling", "Undo")

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="rulings", db_index=False)
    number = models.PositiveSmallIntegerField()
    kind = models.CharField(max_length=20, choices=Kind)
    details = models.JSONField(help_text=gettext_lazy("Entries are named by id."))
    reason = models.TextField()
    made_by = models.ForeignKey(Player, models.PROTECT, null=True, related_name="+")
    made_at = models.DateTimeField()

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["stage", "number"], name="one_ruling_per_number")]

    def __str__(self) -> str:
        return f"{self.number}. {self.kind}"
