from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from engine.formats import FORMATS, Format
from engine.game import AnyGame
from engine.games import get_game
from engine.standings import DEFAULT_CRITERIA, DEFAULT_POINTS
from leagues.seasons.models.leagues import League


def default_points() -> list[float]:
    return list(DEFAULT_POINTS)


def default_criteria() -> list[str]:
    return list(DEFAULT_CRITERIA)


class Stage(models.Model):
    class State(models.TextChoices):
        WAITING = "waiting", _("waiting")
        OPEN = "open", _("open")
        PLAYING = "playing", _("playing")
        FINISHED = "finished", _("finished")

    class Hold(models.TextChoices):
        """Why an open stage that is past its deadline waits for the organiser."""

        DEADLINE_MISSED = (
            "deadline_missed",
            _("The deadline passed while the stage was not running. An organiser can move it or lock."),
        )
        TOO_FEW_ENTRANTS = (
            "too_few_entrants",
            _("Too few entries had a sheet at the deadline. An organiser can move it."),
        )

    league = models.ForeignKey(League, models.PROTECT, related_name="stages", db_index=False)
    number = models.PositiveSmallIntegerField()
    name = models.CharField(max_length=120)
    format = models.CharField(max_length=30, default="round_robin")
    budget = models.PositiveIntegerField(null=True, help_text="Replaces the budget from this stage on.")
    points = models.JSONField(default=default_points, help_text="For a win, a draw and a loss.")
    criteria = models.JSONField(default=default_criteria)
    deadline = models.DateTimeField(null=True)
    duration = models.DurationField(null=True, help_text="Sets the deadline when the stage opens.")

    state = models.CharField(max_length=20, choices=State, default=State.WAITING, db_index=True)
    hold = models.CharField(max_length=30, choices=Hold, blank=True)
    opened_at = models.DateTimeField(null=True)
    locked_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)
    rules = models.JSONField(null=True, help_text="Every number, copied at lock and never changed.")
    rules_version = models.PositiveSmallIntegerField(null=True)
    entrants = models.PositiveIntegerField(default=0, help_text="The size of the lineup.")
    total = models.PositiveIntegerField(default=0, help_text="Matches that the format will play.")
    planned = models.PositiveIntegerField(default=0, help_text="Matches handed to batches so far.")
    woken_at = models.DateTimeField(null=True, help_text="When a worker was last asked to advance it.")

    class Meta:
        ordering = ["league_id", "number"]
        constraints = [models.UniqueConstraint(fields=["league", "number"], name="one_stage_per_number")]

    def __str__(self) -> str:
        return f"{self.league}: {self.name}"

    @property
    def is_locked(self) -> bool:
        return self.locked_at is not None

    @property
    def game(self) -> AnyGame:
        return get_game(self.league.game, self.rules_version)

    @property
    def pairing(self) -> Format:
        return FORMATS[self.format]

    def rules_in_force(self) -> Any:
        """The frozen rules of a locked stage; before that, the league's with the latest stage budget."""
        if self.rules is not None:
            return self.game.read_rules(self.rules)
        budgets = [s.budget for s in self.league.stages.all() if s.number <= self.number and s.budget]
        return self.game.read_rules(self.league.rules | ({"budget": budgets[-1]} if budgets else {}))
