from typing import Any

from django.utils.duration import duration_iso_string
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from api.serializers.base import OPTIONAL, Choice, Keyword, Name, Number, Output, RemarkOut, Settings
from engine.game import Json
from engine.stages import Format, write_plan
from engine.standings.criteria import ALIASES, CRITERIA
from leagues.matches.selectors.progress import progress_of
from leagues.seasons.models import Stage
from leagues.seasons.selectors.notices import stage_notices
from leagues.seasons.services.limits import MOST_ENTRIES
from leagues.seasons.times import show_time


class StageIn(Settings):
    name = Name(max_length=120, required=False)
    format = Choice(list(map(str, Format)), required=False)
    groups = serializers.IntegerField(**OPTIONAL, help_text="Round robin.")
    third_place = serializers.BooleanField(**OPTIONAL, help_text="Single elimination.")
    final_reset = serializers.BooleanField(**OPTIONAL, help_text="Double elimination.")
    rounds = serializers.IntegerField(**OPTIONAL, help_text="Swiss.")
    take = serializers.IntegerField(**OPTIONAL, help_text="The best so many of the stage before.")
    take_per_group = serializers.IntegerField(**OPTIONAL)
    seeds = serializers.ListField(child=Name(), max_length=MOST_ENTRIES, required=False, help_text="Names.")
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
        child=Keyword([*CRITERIA, *ALIASES], max_length=40), max_length=20, **OPTIONAL
    )


class StageChangeIn(StageIn):
    reason = serializers.CharField(max_length=2000, required=False, help_text="Why, for the trail.")


class ProgressOut(Output):
    played = serializers.IntegerField()
    total = serializers.IntegerField()
    failed = serializers.IntegerField(help_text="Matches that wait for an organiser's retry.")


class DiceOut(Output):
    commitment = serializers.CharField(allow_null=True, help_text="To the secret, made when the stage opens.")
    stated_seed = serializers.CharField(allow_null=True, help_text="A league file's, in place of a secret.")
    secret = serializers.CharField(**OPTIONAL, help_text="Null until the lock, as are the two seeds.")
    seed = serializers.CharField(**OPTIONAL)
    breakdown_seed = serializers.CharField(**OPTIONAL)


class StageOut(Output):
    """Settings that belong to another format are null."""

    number = serializers.IntegerField()
    name = serializers.CharField()
    state = serializers.ChoiceField(Stage.State.values)
    hold = serializers.CharField(
        help_text="Why a stage past its deadline waits for the organiser, if it does."
    )
    format = serializers.CharField(required=False)
    groups = serializers.IntegerField(**OPTIONAL)
    third_place = serializers.BooleanField(**OPTIONAL)
    final_reset = serializers.BooleanField(**OPTIONAL)
    rounds = serializers.IntegerField(**OPTIONAL)
    take = serializers.IntegerField(**OPTIONAL)
    take_per_group = serializers.IntegerField(**OPTIONAL)
    points = serializers.ListField(child=Number(), required=False)
    criteria = serializers.ListField(child=serializers.CharField(), required=False)
    seeds = serializers.ListField(child=serializers.IntegerField(), help_text="Entry ids.")
    budget = serializers.IntegerField(allow_null=True)
    opens_at = serializers.DateTimeField(allow_null=True)
    deadline = serializers.DateTimeField(allow_null=True)
    local_deadline = serializers.SerializerMethodField()
    duration = serializers.SerializerMethodField()
    opened_at = serializers.DateTimeField(allow_null=True)
    locked_at = serializers.DateTimeField(allow_null=True)
    finished_at = serializers.DateTimeField(allow_null=True)
    entrants = serializers.IntegerField()
    dice = DiceOut(allow_null=True, help_text="Null until it opens, and in a game with no dice.")

    def to_representation(self, instance: Stage) -> Json:
        return super().to_representation(instance) | write_plan(instance.plan)

    def get_local_deadline(self, stage: Stage) -> str | None:
        return show_time(stage.deadline, stage.league.time_zone) if stage.deadline else None

    def get_duration(self, stage: Stage) -> str | None:
        return duration_iso_string(stage.duration) if stage.duration else None


class StageDetailOut(StageOut):
    progress = serializers.SerializerMethodField()
    rules = serializers.SerializerMethodField()
    rules_version = serializers.IntegerField(allow_null=True)
    notices = serializers.SerializerMethodField()

    @extend_schema_field(RemarkOut(many=True))
    def get_notices(self, stage: Stage) -> Any:
        return RemarkOut(list(stage_notices(stage)), many=True).data

    @extend_schema_field(ProgressOut)
    def get_progress(self, stage: Stage) -> Any:
        return ProgressOut(progress_of(stage)).data

    def get_rules(self, stage: Stage) -> Json:
        return stage.game.write_rules(stage.rules_in_force())


class BatchOut(Output):
    id = serializers.IntegerField()
    size = serializers.IntegerField()
    state = serializers.CharField()
    attempts = serializers.IntegerField()
    error = serializers.CharField()
