from typing import Any

from django.utils.translation import gettext_lazy
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import (
    Input,
    Output,
    RemarkOut,
    Settings,
)
from api.serializers.games import RulesOut
from api.serializers.settings import input_fields, output_fields
from engine.stages import write_plan
from engine.values import Json
from leagues.matches.selectors.progress import progress_of
from leagues.seasons.models import Stage
from leagues.seasons.selectors.entries import seeded_names
from leagues.seasons.selectors.notices import stage_notices
from leagues.seasons.settings import STAGE_SETTINGS
from leagues.seasons.times import show_time


class StageIn(Settings):
    def settings_fields(self) -> Json:
        return input_fields(STAGE_SETTINGS)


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
    state = enums.StageState()
    hold = enums.StageHold(allow_null=True, help_text="Why it waits for the organiser, past its deadline.")
    method = serializers.IntegerField(
        source="plan.method", help_text="How it is seeded and ranked. It is the newest until the stage locks."
    )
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

    def get_fields(self) -> dict[str, Any]:
        own = super().get_fields()
        return {"number": own["number"]} | output_fields(STAGE_SETTINGS) | own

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
