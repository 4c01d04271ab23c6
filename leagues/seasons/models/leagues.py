"""A league, its people and its stages."""

from datetime import datetime
from typing import Any

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext, gettext_noop, pgettext_lazy
from django.utils.translation import gettext_lazy as _

from engine.game import AnyGame
from engine.games import DEFAULT_GAME, get_game
from engine.season.state import load_rules, plan_of, rules_at_lock
from engine.stages import Method, Plan, default_method
from engine.values import BetweenStages, Growth, Json, Levels, Use
from leagues.audit.models import Trail
from leagues.players.models import Player
from leagues.seasons.settings import LEAGUE_SETTINGS, STAGE_SETTINGS, add_columns


class League(models.Model):
    """It also has a column for each of `LEAGUE_SETTINGS`. Those that code reads are named here for mypy."""

    name: str
    rules: Json
    levels: str
    use: str
    between_stages: str
    overall: str
    time_zone: str
    visibility: str
    entry_open: bool
    entries_per_player: int
    capacity: int | None
    approval: bool
    counter_search: bool

    slug = models.SlugField(max_length=60, unique=True, help_text="Never changes: receipts depend on it.")
    game = models.CharField(max_length=20, default=DEFAULT_GAME)
    stated_seed = models.CharField(max_length=200, blank=True, help_text="Only a league file gives one.")
    champions = models.JSONField(
        default=list, help_text="Set when the last stage finishes; a tie has several."
    )
    cancelled_at = models.DateTimeField(null=True)
    cancelled_for = models.TextField(blank=True, verbose_name="reason for cancelling")
    trail = models.OneToOneField(Trail, models.PROTECT, related_name="league")
    created_by = models.ForeignKey(Player, models.PROTECT, null=True, related_name="founded")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("league", args=[self.slug])

    @property
    def growth(self) -> Growth:
        return Growth(Levels(self.levels), Use(self.use), BetweenStages(self.between_stages))

    @property
    def next_to_lock(self) -> "Stage | None":
        return next((stage for stage in self.stages.all() if not stage.is_locked), None)

    @property
    def overall_method(self) -> Method:
        return Method(self.overall) if self.overall else default_method([s.plan for s in self.stages.all()])


add_columns(League, LEAGUE_SETTINGS)


class Invitation(models.Model):
    """Lets a player see and enter a private league. One made with a code has no player until it is used."""

    league = models.ForeignKey(League, models.PROTECT, related_name="invitations", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="invitations")
    digest = models.CharField(max_length=64, blank=True, db_index=True, help_text="Of its unused code.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "player"], name="one_invitation_per_player")]

    def __str__(self) -> str:
        return str(self.player or f"#{self.pk}")


class Bar(models.Model):
    """Keeps a player out of a league."""

    league = models.ForeignKey(League, models.PROTECT, related_name="bars", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="bars")
    reason = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["league", "player"], name="one_bar_per_player")]

    def __str__(self) -> str:
        return str(self.player)


class Staff(models.Model):
    class Role(models.TextChoices):
        ORGANISER = "organiser", pgettext_lazy("role", "Organiser")
        AUDITOR = "auditor", pgettext_lazy("role", "Auditor")

    league = models.ForeignKey(League, models.PROTECT, related_name="staff", db_index=False)
    player = models.ForeignKey(Player, models.PROTECT, related_name="posts")
    role = models.CharField(max_length=20, choices=Role)

    class Meta:
        verbose_name_plural = "staff"
        constraints = [models.UniqueConstraint(fields=["league", "player"], name="one_role_per_player")]

    def __str__(self) -> str:
        return f"{self.player} ({self.role})"


_DEFAULT_NAME = gettext_noop("Stage %(number)d")


class Stage(models.Model):
    """It also has columns for `STAGE_SETTINGS`. Those that code reads are named here for mypy."""

    name: str
    budget: int | None
    seeds: list[int]
    """The ids of the entries that the organiser seeds first."""
    opens_at: datetime | None
    deadline: datetime | None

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
    number = models.PositiveSmallIntegerField()
    plan_settings = models.JSONField(
        default=dict, help_text="Format and standings, as far as they were chosen."
    )
    duration = models.CharField(  # noqa: DJ001
        max_length=40, null=True, help_text="In ISO 8601. Sets the deadline when the stage opens."
    )

    state = models.CharField(max_length=20, choices=State, default=State.WAITING, db_index=True)
    hold = models.CharField(max_length=30, choices=Hold, blank=True)
    opened_at = models.DateTimeField(null=True)
    locked_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    rules = models.JSONField(null=True, help_text="Every number, copied at lock and never changed.")
    frozen_plan = models.JSONField(null=True, help_text="The plan at its lock, with defaults and the method.")
    rules_version = models.PositiveSmallIntegerField(null=True)
    dice = models.JSONField(null=True, help_text="A commitment from its opening; the seeds from its lock.")
    entrants = models.PositiveIntegerField(default=0, help_text="The size of the lineup.")
    total = models.PositiveIntegerField(
        default=0, help_text="The most matches to play; at the end, those that stand."
    )
    planned = models.PositiveIntegerField(default=0, help_text="Match ids handed out so far.")
    error = models.CharField(max_length=200, blank=True, help_text="Why the last try to advance it failed.")
    generation = models.PositiveSmallIntegerField(
        default=0, help_text="1 at lock; each ruling that reaches it adds 1."
    )
    before_replay = models.PositiveIntegerField(
        default=0, help_text="Its first so many matches, which a replay replaced."
    )
    tie_breaks = models.JSONField(default=list, help_text="Those in force, as lineup indexes.")
    passes = models.JSONField(default=list, help_text="Byes and walkovers, with lineup indexes.")
    statistics = models.JSONField(
        null=True, help_text="By group and skill; empty until the ratings job has run."
    )

    class Meta:
        ordering = ["league_id", "number"]
        constraints = [models.UniqueConstraint(fields=["league", "number"], name="one_stage_per_number")]

    def __str__(self) -> str:
        return f"{self.league}: {self.name}"

    @staticmethod
    def default_name(number: int) -> str:
        """In English whoever asks, since the trail hashes it."""
        return _DEFAULT_NAME % {"number": number}

    @property
    def title(self) -> str:
        """The name to show: a default one is in the reader's language."""
        if self.name == self.default_name(self.number):
            return gettext(_DEFAULT_NAME) % {"number": self.number}
        return self.name

    @property
    def is_locked(self) -> bool:
        return self.locked_at is not None

    @property
    def game(self) -> AnyGame:
        return get_game(self.league.game, self.rules_version)

    @property
    def plan(self) -> Plan:
        return plan_of(self.frozen_plan or self.plan_settings, is_frozen=bool(self.frozen_plan))

    @property
    def before(self) -> "Stage | None":
        return self.league.stages.all()[self.number - 2] if self.number > 1 else None

    def rules_in_force(self) -> Any:
        """The frozen rules of a locked stage; before that, the league's with the latest stage budget."""
        if self.rules is not None:
            return load_rules(self.game, self.rules)
        budgets = [stage.budget for stage in self.league.stages.all() if stage.number <= self.number]
        return rules_at_lock(self.game, self.league.rules, budgets)


add_columns(Stage, STAGE_SETTINGS)


class DiceSecret(models.Model):
    """Apart from its stage, so that nothing that shows a stage can show it. Only the lock reads it."""

    stage = models.OneToOneField(Stage, models.PROTECT, primary_key=True, related_name="+")
    value = models.CharField(max_length=64)

    def __str__(self) -> str:
        return f"The secret of stage {self.pk}"
