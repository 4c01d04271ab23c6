"""A league and its stages."""

from datetime import datetime
from functools import cached_property
from typing import Any, NamedTuple

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from engine.game import AnyGame
from engine.games import DEFAULT_GAME, get_game
from engine.season.state import FIXED_SETTINGS, default_name, growth_of, load_rules, plan_of, rules_at_lock
from engine.season.state import Void as VoidTerms
from engine.stages import Method, Plan, default_method
from engine.values import Growth, Json
from leagues.audit.masks import Masks
from leagues.audit.models import Mask, Trail
from leagues.players.models import Player
from leagues.seasons.settings import LEAGUE_SETTINGS, STAGE_SETTINGS, add_columns, settings_of

WORK_OF_A_MATCH = 100
"""The microseconds of play that count as one match in the quota. No match counts for less."""
_FETCHED = "_recent_stages"


class League(models.Model):
    """It also has a column for each of `LEAGUE_SETTINGS`. Those that code reads are named here for mypy."""

    name: str
    description: str
    rules: Json
    levels: str
    use: str
    between_stages: str
    refit_points: int
    overall: str
    time_zone: str
    visibility: str
    entry_open: bool
    entries_per_player: int
    capacity: int | None
    approval: bool
    counter_search: bool
    lock_on_challenge: bool
    challenges_per_day: int
    carry_levels: bool
    archived: bool

    slug = models.SlugField(max_length=60, unique=True, help_text="Never changes: receipts depend on it.")
    game = models.CharField(max_length=20, default=DEFAULT_GAME)
    stated_seed = models.CharField(max_length=200, blank=True, help_text="Only a league file gives one.")
    champions = models.JSONField(
        default=list, help_text="Set when the last stage finishes; a tie has several."
    )
    series = models.PositiveBigIntegerField(null=True, db_index=True, help_text="The id of its first season.")
    follows = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    carried_in = models.JSONField(
        default=dict, help_text="The last season's order, as its first lock found it."
    )
    cancelled_at = models.DateTimeField(null=True)
    cancelled_for = models.TextField(blank=True, verbose_name="reason for cancelling")
    taken_down_at = models.DateTimeField(null=True)
    taken_down_for = models.TextField(blank=True, verbose_name="reason for taking it down")
    featured = models.BooleanField(default=False)
    awaits_listing = models.BooleanField(
        default=False, help_text="A new account founded it, so the front page waits for entrants or approval."
    )
    has_masks = models.BooleanField(default=False, help_text="It spares most leagues a query.")
    revision = models.UUIDField(null=True, help_text="Renewed when its pages change and no record says so.")
    trail = models.OneToOneField(Trail, models.PROTECT, related_name="league")
    created_by = models.ForeignKey(Player, models.PROTECT, null=True, related_name="founded")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("league", args=[self.slug])

    @property
    def growth(self) -> Growth:
        return growth_of(settings_of(self, FIXED_SETTINGS))

    @cached_property
    def masks(self) -> Masks:
        return Masks(Mask.objects.filter(trail=self.trail_id) if self.has_masks else ())

    @property
    def recent_stages(self) -> "list[Stage]":
        """All its stages in order, but for a hill's past repeats. `recent_stages()` fetches them ahead."""
        return getattr(self, _FETCHED, None) or list(self.stages.filter(is_past=False))

    def fetch_stages(self) -> None:
        """What `recent_stages()` does for many leagues, in half the time for one."""
        columns = ", ".join(f'"{each.column}"' for each in Stage._meta.fields if each.name not in bulk_of())
        recent = f"""
            SELECT {columns}, statistics IS NOT NULL AS has_statistics FROM seasons_stage
            WHERE league_id = %s AND NOT is_past AND NOT is_removed ORDER BY number
        """
        stages = list(Stage.objects.raw(recent, [self.pk]))
        for stage in stages:
            stage.league = self
        setattr(self, _FETCHED, stages)

    def refresh_from_db(self, *args: Any, **kwargs: Any) -> None:
        vars(self).pop(_FETCHED, None)
        super().refresh_from_db(*args, **kwargs)

    def stage_numbered(self, number: int) -> "Stage | None":
        recent = next((stage for stage in self.recent_stages if stage.number == number), None)
        return recent or (self.stages.filter(number=number).first() if self.is_a_hill else None)

    @property
    def is_a_hill(self) -> bool:
        """Whether its last stage repeats."""
        return self.recent_stages[-1].plan.repeat

    @property
    def first_repeat(self) -> "Stage":
        """For a hill."""
        return next(stage for stage in self.recent_stages if stage.plan.repeat)

    @property
    def last_to_lock(self) -> "Stage | None":
        """The stage of the latest lock that stands."""
        return next((stage for stage in reversed(self.recent_stages) if stage.is_locked), None)

    @property
    def overall_stages(self) -> "list[Stage]":
        """Those that its overall table covers: the finished ones, or a hill's latest."""
        finished = [stage for stage in self.recent_stages if stage.state == Stage.State.FINISHED]
        return finished[-1:] if finished and finished[-1].plan.repeat else finished

    @property
    def next_to_lock(self) -> "Stage | None":
        return next((stage for stage in self.recent_stages if stage.has_a_lock_to_come), None)

    @property
    def has_ever_locked(self) -> bool:
        """A lock that was voided counts."""
        return self.recent_stages[0].generation > 0

    @property
    def overall_method(self) -> Method:
        if self.overall and not self.is_a_hill:
            return Method(self.overall)
        return default_method([stage.plan for stage in self.recent_stages])


add_columns(League, LEAGUE_SETTINGS)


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

    league = models.ForeignKey(League, models.PROTECT, related_name="stages", db_index=False)
    number = models.PositiveIntegerField()
    plan_settings = models.JSONField(
        default=dict, help_text="Format and standings, as far as they were chosen."
    )
    duration = models.CharField(  # noqa: DJ001
        max_length=40, null=True, help_text="In ISO 8601. Sets the deadline when the stage opens."
    )

    recurrence = models.CharField(max_length=120, blank=True, help_text="Or this does, as in 'Sunday 20:00'.")
    postponed = models.JSONField(
        default=dict, help_text="By matchday, its deadline and any new recurrence from then on."
    )
    is_past = models.BooleanField(default=False, help_text="It is a repeat that many others have followed.")
    challenged_at = models.DateTimeField(null=True, help_text="From when a challenge has it lock.")
    is_removed = models.BooleanField(default=False, help_text="It is kept only for the sheets sent for it.")
    matchday = models.PositiveSmallIntegerField(
        default=1, help_text="The one that is open, being played or awaited; or else the last."
    )
    last_matchday = models.PositiveSmallIntegerField(default=1, help_text="Known from its first lock.")
    state = models.CharField(max_length=20, choices=State, default=State.WAITING, db_index=True)
    hold = models.CharField(max_length=30, choices=Hold, blank=True)
    opened_at = models.DateTimeField(null=True, help_text="When its present matchday did.")
    locked_at = models.DateTimeField(null=True, help_text="When its first matchday did.")
    finished_at = models.DateTimeField(null=True)
    rules = models.JSONField(null=True, help_text="Every number, copied at its first lock.")
    frozen_plan = models.JSONField(null=True, help_text="The plan at its lock, with defaults and the method.")
    rules_version = models.PositiveSmallIntegerField(null=True)
    dice = models.JSONField(
        null=True, help_text="Its present matchday's: a commitment from the opening, and seeds from the lock."
    )
    entrants = models.PositiveIntegerField(default=0, help_text="The size of the lineup.")
    total = models.PositiveIntegerField(
        default=0, help_text="The most matches to play; at the end, those that stand."
    )
    planned = models.PositiveIntegerField(default=0, help_text="Match ids handed out so far.")
    weight = models.PositiveIntegerField(
        default=1, help_text="What each of those counts for in the quota: the most at any of its locks."
    )
    settled = models.PositiveIntegerField(default=0, help_text="How many of those its table has seen.")
    standing = models.PositiveIntegerField(default=0, help_text="How many of those stand.")
    error = models.CharField(max_length=200, blank=True, help_text="Why the last try to advance it failed.")
    generation = models.PositiveSmallIntegerField(
        default=0, help_text="1 at its first lock; each ruling or void that reaches it adds 1."
    )
    before_replay = models.PositiveIntegerField(
        default=0, help_text="Its first so many matches, which a replay replaced."
    )
    times_voided = models.PositiveSmallIntegerField(default=0)
    missed = models.JSONField(default=list, help_text="A lineup index, and the first and last round missed.")
    tie_breaks = models.JSONField(default=list, help_text="Those in force, as lineup indexes.")
    passes = models.JSONField(default=list, help_text="Byes and walkovers, with lineup indexes.")
    statistics = models.JSONField(
        null=True, help_text="By group and skill; empty until the ratings job has run."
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


def recent_stages(path: str = "") -> "models.Prefetch[Any, Any, Any]":
    """For `prefetch_related`, on leagues or on what the `path` leads from."""
    is_rated = models.ExpressionWrapper(Q(statistics__isnull=False), models.BooleanField())
    stages = Stage.objects.filter(is_past=False).annotate(has_statistics=is_rated)
    return models.Prefetch(f"{path}stages", stages, _FETCHED)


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


class Farewell(models.Model):
    """What an entrant is left with when a league is deleted: the news, and the last sheet that they sent."""

    player = models.ForeignKey(Player, models.CASCADE, related_name="farewells")
    league = models.CharField(max_length=120, help_text="Its name.")
    game = models.CharField(max_length=20)
    rules = models.JSONField()
    name = models.TextField(help_text="The entry's.")
    text = models.TextField(blank=True, help_text="Empty if somebody else sent it.")
    is_told = models.BooleanField(default=False, db_index=True, help_text="It is in its player's news.")
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.league


class DiceSecret(models.Model):
    """Apart from its stage, so that nothing that shows a stage can show it. Only a lock reads it."""

    stage = models.OneToOneField(Stage, models.PROTECT, primary_key=True, related_name="+")
    value = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"The secret of stage {self.pk}"
