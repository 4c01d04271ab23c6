from typing import Any

from django.utils.translation import gettext_lazy
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import (
    OPTIONAL,
    EntryName,
    Input,
    Keyword,
    Name,
    Number,
    Output,
    RemarkOut,
    Settings,
)
from api.serializers.games import RulesOut
from engine.game import Json
from engine.stages import write_plan
from engine.standings.criteria import ALIASES, CRITERIA
from leagues.matches.selectors.progress import progress_of
from leagues.seasons.models import Stage
from leagues.seasons.selectors.entries import seeded_names
from leagues.seasons.selectors.notices import stage_notices
from leagues.seasons.services.limits import MOST_ENTRIES
from leagues.seasons.times import show_time


@extend_schema_field(enums.Criterion())
class _Criterion(Keyword):
    """People may also type an alias."""


class StageIn(Settings):
    name = Name(max_length=120, required=False)
    format = enums.StageFormat(required=False)
    groups = serializers.IntegerField(**OPTIONAL, help_text="Round robin.")
    third_place = serializers.BooleanField(**OPTIONAL, help_text="Single elimination.")
    final_reset = serializers.BooleanField(**OPTIONAL, help_text="Double elimination.")
    rounds = serializers.IntegerField(**OPTIONAL, help_text="Swiss.")
    take = serializers.IntegerField(**OPTIONAL, help_text="The best so many of the stage before.")
    take_per_group = serializers.IntegerField(**OPTIONAL)
    seeds = serializers.ListField(
        child=EntryName(), max_length=MOST_ENTRIES, required=False, help_text="Names."
    )
    opens_at = serializers.CharField(max_length=60, **OPTIONAL)
    deadline = serializers.CharField(
        max_length=60, **OPTIONAL, help_text="A time, or a duration from opening."
    )
    budget = serializers.IntegerField(**OPTIONAL)
    points = serializers.ListField(
        child=Number(min_value=-1000, max_value=1000),
        min_length=3,
        max_length=3,
        **OPTIONAL,
        help_text="For a win, a draw and a loss.",
    )
    criteria = serializers.ListField(
        child=_Criterion([*CRITERIA, *ALIASES], max_length=40), max_length=20, **OPTIONAL
    )


class StageChangeIn(StageIn):
    advice = {"state": gettext_lazy("A stage opens by itself. To lock it, POST to its lock/.")}

    reason = serializers.CharField(max_length=2000, required=False, help_text="Why, for the trail.")


class StageProgressOut(Output):
    played = serializers.IntegerField()
    total = serializers.IntegerField()
    failed = serializers.IntegerField(help_text="Matches that wait for an organiser's retry.")


class DiceOut(Output):
    commitment = serializers.CharField(allow_null=True, help_text="To the secret, made when the stage opens.")
    stated_seed = serializers.CharField(allow_null=True, help_text="A league file's, in place of a secret.")
    secret = serializers.CharField(allow_null=True, help_text="Null until the lock, as are the two seeds.")
    seed = serializers.CharField(allow_null=True)
    breakdown_seed = serializers.CharField(allow_null=True)


class StageOut(Output):
    """Settings that belong to another format are null."""

    number = serializers.IntegerField()
    name = serializers.CharField()
    state = enums.StageState()
    hold = enums.StageHold(allow_null=True, help_text="Why it waits for the organiser, past its deadline.")
    format = enums.StageFormat(source="plan.format")
    groups = serializers.IntegerField(allow_null=True)
    third_place = serializers.BooleanField(allow_null=True)
    final_reset = serializers.BooleanField(allow_null=True)
    rounds = serializers.IntegerField(allow_null=True)
    take = serializers.IntegerField(allow_null=True)
    take_per_group = serializers.IntegerField(allow_null=True)
    points = serializers.ListField(source="plan.points", child=Number())
    criteria = serializers.ListField(source="plan.criteria", child=enums.Criterion())
    method = serializers.IntegerField(
        source="plan.method", help_text="How it is seeded and ranked. It is the newest until the stage locks."
    )
    seeds = serializers.SerializerMethodField(help_text="The names of the entries that the organiser seeded.")
    budget = serializers.IntegerField(allow_null=True)
    opens_at = serializers.DateTimeField(allow_null=True)
    deadline = serializers.DateTimeField(allow_null=True)
    local_deadline = serializers.SerializerMethodField(help_text="In the league's time zone, for people.")
    duration = serializers.CharField(
        read_only=True,
        allow_null=True,
        help_text="From opening to deadline, in ISO 8601. Days follow the clock; hours are exact.",
    )
    opened_at = serializers.DateTimeField(allow_null=True)
    locked_at = serializers.DateTimeField(allow_null=True)
    finished_at = serializers.DateTimeField(allow_null=True)
    entrants = serializers.IntegerField()
    dice = DiceOut(allow_null=True, help_text="Null until it opens, and in a game with no dice.")

    def to_representation(self, instance: Stage) -> Json:
        return super().to_representation(instance) | write_plan(instance.plan)

    def get_seeds(self, stage: Stage) -> list[str]:
        return seeded_names(stage)

    def get_local_deadline(self, stage: Stage) -> str | None:
        return show_time(stage.deadline, stage.league.time_zone) if stage.deadline else None


class StageDetailOut(StageOut):
    progress = serializers.SerializerMethodField()
    rules = serializers.SerializerMethodField()
    rules_version = serializers.IntegerField(allow_null=True)
    notices = serializers.SerializerMethodField()

    @extend_schema_field(RemarkOut(many=True))
    def get_notices(self, stage: Stage) -> Any:
        return RemarkOut(list(stage_notices(stage)), many=True).data

    @extend_schema_field(StageProgressOut)
    def get_progress(self, stage: Stage) -> Any:
        return StageProgressOut(progress_of(stage)).data

    @extend_schema_field(RulesOut)
    def get_rules(self, stage: Stage) -> Json:
        return stage.game.write_rules(stage.rules_in_force())


class LockIn(Input):
    confirm = serializers.BooleanField(
        required=False, help_text="Lock although a recent change may have made sheets illegal."
    )


class BatchOut(Output):
    id = serializers.IntegerField()
    size = serializers.IntegerField()
    state = enums.BatchState()
    attempts = serializers.IntegerField()
    error = serializers.CharField()
