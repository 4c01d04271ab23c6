"""A league, and what its entrants are left with if it is deleted."""

from functools import cached_property
from typing import Any

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from engine.games import DEFAULT_GAME
from engine.season.state import FIXED_SETTINGS, growth_of
from engine.stages import Method, default_method
from engine.values import Growth, Json
from leagues.audit.masks import Masks
from leagues.audit.models import Mask, Trail
from leagues.players.models import Player
from leagues.seasons.models.stages import Stage, bulk_of
from leagues.seasons.settings import LEAGUE_SETTINGS, add_columns, settings_of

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

    slug = models.SlugField(max_length=60, unique=True, help_text=_("Never changes: receipts depend on it."))
    game = models.CharField(max_length=20, default=DEFAULT_GAME)
    stated_seed = models.CharField(max_length=200, blank=True, help_text=_("Only a league file gives one."))
    champions = models.JSONField(
        default=list, help_text=_("Set when the last stage finishes; a tie has several.")
    )
    series = models.PositiveBigIntegerField(
        null=True, db_index=True, help_text=_("The id of its first season.")
    )
    follows = models.ForeignKey("self", models.SET_NULL, null=True, related_name="+")
    carried_in = models.JSONField(
        default=dict, help_text=_("The last season's order, as its first lock found it.")
    )
    cancelled_at = models.DateTimeField(null=True)
    cancelled_for = models.TextField(blank=True, verbose_name="reason for cancelling")
    taken_down_at = models.DateTimeField(null=True)
    taken_down_for = models.TextField(blank=True, verbose_name="reason for taking it down")
    featured = models.BooleanField(default=False)
    awaits_listing = models.BooleanField(
        default=False,
        help_text=_("A new account founded it, so the front page waits for entrants or approval."),
    )
    has_masks = models.BooleanField(default=False, help_text=_("It spares most leagues a query."))
    revision = models.UUIDField(
        null=True, help_text=_("Renewed when its pages change and no record says so.")
    )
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
    def recent_stages(self) -> list[Stage]:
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

    def stage_numbered(self, number: int) -> Stage | None:
        recent = next((stage for stage in self.recent_stages if stage.number == number), None)
        return recent or (self.stages.filter(number=number).first() if self.is_a_hill else None)

    @property
    def is_a_hill(self) -> bool:
        """Whether its last stage repeats."""
        return self.recent_stages[-1].plan.repeat

    @property
    def first_repeat(self) -> Stage:
        """For a hill."""
        return next(stage for stage in self.recent_stages if stage.plan.repeat)

    @property
    def last_to_lock(self) -> Stage | None:
        """The stage of the latest lock that stands."""
        return next((stage for stage in reversed(self.recent_stages) if stage.is_locked), None)

    @property
    def overall_stages(self) -> list[Stage]:
        """Those that its overall table covers: the finished ones, or a hill's latest."""
        finished = [stage for stage in self.recent_stages if stage.state == Stage.State.FINISHED]
        return finished[-1:] if finished and finished[-1].plan.repeat else finished

    @property
    def next_to_lock(self) -> Stage | None:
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


def recent_stages(path: str = "") -> "models.Prefetch[Any, Any, Any]":
    """For `prefetch_related`, on leagues or on what the `path` leads from."""
    is_rated = models.ExpressionWrapper(Q(statistics__isnull=False), models.BooleanField())
    stages = Stage.objects.filter(is_past=False).annotate(has_statistics=is_rated)
    return models.Prefetch(f"{path}stages", stages, _FETCHED)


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
