"""A stage, with its locks that stand and those that were taken back."""

from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine.game import AnyGame
from engine.games import get_game
from engine.season.state import Void as VoidTerms
from engine.season.state import default_name, load_rules, plan_of, rules_at_lock
from engine.stages import Plan
from engine.values import Json
from leagues.seasons.settings import STAGE_SETTINGS, add_columns

WORK_OF_A_MATCH = 100
"""The microseconds of play that count as one match in the quota. No match counts for less."""


def bulk_of(path: str = "") -> list[str]:
    """For `defer`: the columns that are megabytes in a large stage, which few readers need."""
    return [f"{path}passes", f"{path}statistics"]


class StagesInTheSeason(models.Manager["Stage"]):
    def get_queryset(self) -> models.QuerySet["Stage"]:
        return super().get_queryset().filter(is_removed=False).defer(*bulk_of())


class Stage(models.Model):
    """It also has columns for `STAGE_SETTINGS`. Those that code reads are named here for mypy."""

    name: str
    budget: int | None
    seeds: list[int]
    """The ids of the entries that the organiser seeds first."""
    opens_at: datetime | None
    deadline: datetime | None
    """That of its present matchday."""
    skip_dates: list[str]
    house_rules: Json

    class State(models.TextChoices):
        WAITING = "waiting", _("waiting")
        OPEN = "open", _("open")
        PLAYING = "playing", _("playing")
        FINISHED = "finished", _("finished")
        CANCELLED = "cancelled", _("cancelled")

    class Hold(models.TextChoices):
        """Why an open stage that is past its deadline waits for the organiser."""

        DEADLINE_MISSED = (
            "deadline_missed",
            _("The deadline passed while the stage was not running. An organiser can move it or lock."),
        )
        TOO_SOON_AFTER_A_CHANGE = (
            "too_soon_after_a_change",
            _("A change left too little time to mend sheets. An organiser can move the deadline."),
        )
        TOO_FEW_ENTRANTS = (
            "too_few_entrants",
            _("Too few entries had a sheet at the deadline. An organiser can move it."),
        )

    league = models.ForeignKey("seasons.League", models.PROTECT, related_name="stages", db_index=False)
    number = models.PositiveIntegerField()
    plan_settings = models.JSONField(
        default=dict, help_text=_("Format and standings, as far as they were chosen.")
    )
    duration = models.CharField(  # noqa: DJ001
        max_length=40, null=True, help_text=_("In ISO 8601. Sets the deadline when the stage opens.")
    )

    recurrence = models.CharField(
        max_length=120, blank=True, help_text=_("Or this does, as in 'Sunday 20:00'.")
    )
    postponed = models.JSONField(
        default=dict, help_text=_("By matchday, its deadline and any new recurrence from then on.")
    )
    is_past = models.BooleanField(
        default=False, help_text=_("It is a repeat that many others have followed.")
    )
    challenged_at = models.DateTimeField(null=True, help_text=_("From when a challenge has it lock."))
    is_removed = models.BooleanField(
        default=False, help_text=_("It is kept only for the sheets sent for it.")
    )
    matchday = models.PositiveSmallIntegerField(
        default=1, help_text=_("The one that is open, being played or awaited; or else the last.")
    )
    last_matchday = models.PositiveSmallIntegerField(default=1, help_text=_("Known from its first lock."))
    state = models.CharField(max_length=20, choices=State, default=State.WAITING, db_index=True)
    hold = models.CharField(max_length=30, choices=Hold, blank=True)
    opened_at = models.DateTimeField(null=True, help_text=_("When its present matchday did."))
    locked_at = models.DateTimeField(null=True, help_text=_("When its first matchday did."))
    finished_at = models.DateTimeField(null=True)
    rules = models.JSONField(null=True, help_text=_("Every number, copied at its first lock."))
    frozen_plan = models.JSONField(
        null=True, help_text=_("The plan at its lock, with defaults and the method.")
    )
    rules_version = models.PositiveSmallIntegerField(null=True)
    dice = models.JSONField(
        null=True,
        help_text=_("Its present matchday's: a commitment from the opening, and seeds from the lock."),
    )
    entrants = models.PositiveIntegerField(default=0, help_text=_("The size of the lineup."))
    total = models.PositiveIntegerField(
        default=0, help_text=_("The most matches to play; at the end, those that stand.")
    )
    planned = models.PositiveIntegerField(default=0, help_text=_("Match ids handed out so far."))
    weight = models.PositiveIntegerField(
        default=1, help_text=_("What each of those counts for in the quota: the most at any of its locks.")
    )
    settled = models.PositiveIntegerField(default=0, help_text=_("How many of those its table has seen."))
    standing = models.PositiveIntegerField(default=0, help_text=_("How many of those stand."))
    error = models.CharField(
        max_length=200, blank=True, help_text=_("Why the last try to advance it failed.")
    )
    generation = models.PositiveSmallIntegerField(
        default=0, help_text=_("1 at its first lock; each ruling or void that reaches it adds 1.")
    )
    before_replay = models.PositiveIntegerField(
        default=0, help_text=_("Its first so many matches, which a replay replaced.")
    )
    times_voided = models.PositiveSmallIntegerField(default=0)
    missed = models.JSONField(
        default=list, help_text=_("A lineup index, and the first and last round missed.")
    )
    tie_breaks = models.JSONField(default=list, help_text=_("Those in force, as lineup indexes."))
    passes = models.JSONField(default=list, help_text=_("Byes and walkovers, with lineup indexes."))
    statistics = models.JSONField(
        null=True, help_text=_("By group and skill; empty until the ratings job has run.")
    )

    objects = StagesInTheSeason()

    class Meta:
        ordering = ["league_id", "number"]
        constraints = [models.UniqueConstraint(fields=["league", "number"], name="one_stage_per_number")]
        indexes = [
            models.Index(fields=["league", "number"], condition=Q(is_past=False), name="recent_stages")
        ]

    def __str__(self) -> str:
        return f"{self.league}: {self.name}"

    @property
    def title(self) -> str:
        """The name to show: a default one is in the reader's language."""
        if self.name == default_name(self.number):
            return gettext("Stage %(number)d") % {"number": self.number}
        return self.name

    @property
    def is_rated(self) -> bool:
        """`recent_stages()` knows it without reading the statistics."""
        if "statistics" in self.get_deferred_fields() and hasattr(self, "has_statistics"):
            return bool(self.has_statistics)
        return self.statistics is not None

    def title_of(self, matchday: int) -> str:
        if not self.has_matchdays:
            return self.title
        return gettext("%(stage)s, matchday %(number)d") % {"stage": self.title, "number": matchday}

    @property
    def title_today(self) -> str:
        return self.title_of(self.matchday)

    @property
    def opening(self) -> str:
        """Tells its present matchday from the league's others, for a form that confirms it."""
        return f"{self.number}.{self.matchday}" if self.has_matchdays else str(self.number)

    @property
    def has_matchdays(self) -> bool:
        """Whether it is played a few rounds at a time."""
        return self.plan.rounds_per_matchday is not None

    @property
    def is_locked(self) -> bool:
        """Whether its first matchday has, which froze its rules and its plan."""
        return self.locked_at is not None

    @property
    def last_locked(self) -> int:
        """The number of that matchday, or 0."""
        return self.matchday - (self.state not in (self.State.PLAYING, self.State.FINISHED))

    @property
    def last_played(self) -> int:
        """The number of the matchday after which its table stands, or 0 if it has none."""
        return self.matchday - (self.state != self.State.FINISHED)

    @property
    def has_a_lock_to_come(self) -> bool:
        return not self.is_locked or self.last_locked < self.last_matchday

    @property
    def takes_rulings(self) -> bool:
        return self.last_played > 0 and self.state != self.State.PLAYING

    @property
    def is_settled(self) -> bool:
        """Whether a hill has gone on too far for a ruling to reach back to it."""
        since = [stage.number for stage in self.league.recent_stages if stage.number >= self.number]
        return len(since) <= since[-1] - self.number

    @property
    def sealed(self) -> Any:
        """The submissions for its next lock."""
        return self.submissions.filter(matchday=self.last_locked + 1)

    def which(self, matchday: int | None = None) -> Json:
        """Return how a trail record names it and, if it has several, a matchday."""
        return {"stage": self.number} | (
            {"matchday": matchday or self.matchday} if self.has_matchdays else {}
        )

    @property
    def game(self) -> AnyGame:
        return get_game(self.league.game, self.rules_version)

    @property
    def plan(self) -> Plan:
        return plan_of(self.frozen_plan or self.plan_settings, is_frozen=bool(self.frozen_plan))

    @property
    def before(self) -> "Stage | None":
        return self.league.stage_numbered(self.number - 1) if self.number > 1 else None

    @property
    def after(self) -> "Stage | None":
        return self.league.stage_numbered(self.number + 1)

    @property
    def hill_before(self) -> "Stage | None":
        """The repeat whose holders its challengers meet, if there is one."""
        return before if self.plan.repeat and (before := self.before) and before.plan.repeat else None

    @cached_property
    def voided(self) -> "list[Void]":
        return list(self.voids.all()) if self.times_voided else []

    def terms_of(self, serial: int, round: int) -> "Terms":
        """Return what the stage's match with that number, from 0, was played under."""
        for void in self.voided:
            if void.terms.covers(serial, round):
                plan = plan_of(void.plan_settings, is_frozen=True)
                return Terms(void.matchday, plan, void.rules, void.dice, void)
        matchday = min(self._plan.matchday_of(round), self.matchday)
        dice = self.dice if matchday == self.matchday else self._earlier_dice.get(matchday)
        return Terms(matchday, self._plan, self.rules or {}, dice, None)

    @cached_property
    def _plan(self) -> Plan:
        """For each match of a long list."""
        return self.plan

    @cached_property
    def _earlier_dice(self) -> dict[int, Json | None]:
        return dict(self.matchdays.values_list("number", "dice")) if self.game.has_dice else {}

    def rules_in_force(self) -> Any:
        """Those that its first lock froze, or else those that it would."""
        return self.rules_to_lock() if self.rules is None else load_rules(self.game, self.rules)

    def weight_at_lock(self) -> int:
        """A void does not lighten the matches that it took back."""
        return max(self.weight, self.game.work(self.rules_to_lock()) // WORK_OF_A_MATCH)

    def rules_to_lock(self) -> Any:
        lasting = [s for s in self.league.recent_stages if s.number < self.number and not s.plan.repeat]
        budgets = [stage.budget for stage in (*lasting, self)]
        # A lock takes the newest rules version, whichever this stage has played under.
        return rules_at_lock(get_game(self.league.game), self.league.rules, budgets, self.house_rules)


add_columns(Stage, STAGE_SETTINGS)


class Matchday(models.Model):
    """A lock that stands. The one that is open is known only to its stage."""

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="matchdays", db_index=False)
    number = models.PositiveSmallIntegerField()
    opened_at = models.DateTimeField()
    deadline = models.DateTimeField(null=True)
    locked_at = models.DateTimeField()
    dice = models.JSONField(null=True)

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["stage", "number"], name="one_matchday_per_number")]

    def __str__(self) -> str:
        return self.stage.title_of(self.number)


class Void(models.Model):
    """A lock that was taken back, with all that its matches need to replay."""

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="voids")
    matchday = models.PositiveSmallIntegerField()
    reason = models.TextField()
    made_at = models.DateTimeField()
    generation = models.PositiveSmallIntegerField(help_text="The stage's, until then.")
    stored = models.PositiveIntegerField(help_text="Its matches are among the stage's first so many.")
    rules = models.JSONField()
    plan_settings = models.JSONField()
    dice = models.JSONField(null=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.stage.title_of(self.matchday)

    @cached_property
    def terms(self) -> VoidTerms:
        """As the engine has it, but with no places."""
        own = self.matchday, self.reason, self.generation, self.stored
        return VoidTerms(*own, self.rules, self.plan_settings, self.dice, {})


class Terms(NamedTuple):
    """What a match was played under, and the `void` that has taken it back, if one has."""

    matchday: int
    plan: Plan
    rules: Json
    dice: Json | None
    void: Void | None


class DiceSecret(models.Model):
    """Apart from its stage, so that nothing that shows a stage can show it. Only a lock reads it."""

    stage = models.OneToOneField(Stage, models.PROTECT, primary_key=True, related_name="+")
    value = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"The secret of stage {self.pk}"
