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
    Verbatim,
)
from api.serializers.games import RulesOut
from api.serializers.settings import input_fields, output_fields
from engine.stages import write_plan
from engine.stages.plan import MOST_ROUNDS
from engine.values import Json
from leagues.matches.selectors.progress import progress_of
from leagues.seasons.models import Stage
from leagues.seasons.selectors.entries import seeded_names
from leagues.seasons.selectors.matchdays import coming_deadlines, matchdays_of, recurrence_in
from leagues.seasons.selectors.notices import stage_notices
from leagues.seasons.settings import STAGE_SETTINGS
from leagues.seasons.times import show_time


def matchday_field(help_text: str) -> Any:
    return serializers.IntegerField(min_value=1, max_value=MOST_ROUNDS, required=False, help_text=help_text)


class ReasonIn(Settings):
    reason = serializers.CharField(max_length=2000, help_text="It is as public as the league.")


class StageIn(Settings):
    def settings_fields(self) -> Json:
        return input_fields(STAGE_SETTINGS)


class StageChangeIn(StageIn):
    advice = {"state": gettext_lazy("A stage opens by itself. To lock it, POST to its lock/.")}

    reason = serializers.CharField(max_length=2000, required=False, help_text="Why, for the trail.")


class PostponementIn(Settings):
    until = serializers.CharField(max_length=100, help_text="The new deadline, in the league's time zone.")
    matchday = matchday_field("The open one by default.")
    following = serializers.BooleanField(required=False, help_text="Move all later deadlines as far.")
    reason = serializers.CharField(max_length=2000, required=False, help_text="Why, for the trail.")


class VoidIn(ReasonIn):
    matchday = matchday_field("If given, it must be the one that locked last.")


class MatchdayQuery(Input):
    matchday = matchday_field("The last to lock, by default.")


class StageMatchdayOut(Verbatim):
    number = serializers.IntegerField(help_text="The one that is open or being played, or else the last.")
    of = serializers.IntegerField(help_text="Until the first lock, as many as today's entries would need.")


class DeadlineOut(Output):
    matchday = serializers.IntegerField()
    deadline = serializers.DateTimeField()
    local_deadline = serializers.CharField()


class StageProgressOut(Output):
    played = serializers.IntegerField()
    total = serializers.IntegerField()
    failed = serializers.IntegerField(help_text="Matches that wait for an organiser's retry.")


class DiceOut(Output):
    commitment = serializers.CharField(allow_null=True, help_text="To the secret, made at the opening.")
    stated_seed = serializers.CharField(allow_null=True, help_text="A league file's, in place of a secret.")
    secret = serializers.CharField(allow_null=True, help_text="Null until the lock, as are the two seeds.")
    seed = serializers.CharField(allow_null=True)
    breakdown_seed = serializers.CharField(allow_null=True)


class MatchdayOut(Output):
    number = serializers.IntegerField()
    opened_at = serializers.DateTimeField()
    deadline = serializers.DateTimeField(allow_null=True)
    locked_at = serializers.DateTimeField()
    dice = DiceOut(allow_null=True)


class VoidOut(Output):
    matchday = serializers.IntegerField()
    reason = serializers.CharField()
    made_at = serializers.DateTimeField()
    dice = DiceOut(allow_null=True)


class StageOut(Output):
    """Settings that belong to another format are null."""

    number = serializers.IntegerField()
    state = enums.StageState()
    matchday = serializers.SerializerMethodField()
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
    recurrence = serializers.SerializerMethodField(help_text="When deadlines fall, as in 'Sunday 20:00'.")
    opened_at = serializers.DateTimeField(allow_null=True, help_text="When its present matchday did.")
    locked_at = serializers.DateTimeField(allow_null=True, help_text="When its first matchday did.")
    finished_at = serializers.DateTimeField(allow_null=True)
    entrants = serializers.IntegerField()
    dice = DiceOut(allow_null=True, help_text="Null until it opens, and in a game with no dice.")

    def get_fields(self) -> dict[str, Any]:
        own = super().get_fields()
        return {"number": own["number"]} | output_fields(STAGE_SETTINGS) | own

    def to_representation(self, instance: Stage) -> Json:
        return (
            super().to_representation(instance) | write_plan(instance.plan) | {"repeat": instance.plan.repeat}
        )

    @extend_schema_field(StageMatchdayOut)
    def get_matchday(self, stage: Stage) -> Json:
        return {"number": stage.matchday, "of": matchdays_of(stage)}

    def get_recurrence(self, stage: Stage) -> str | None:
        return str(recurrence_in(stage, stage.matchday) or "") or None

    def get_seeds(self, stage: Stage) -> list[str]:
        return seeded_names(stage)

    def get_local_deadline(self, stage: Stage) -> str | None:
        return show_time(stage.deadline, stage.league.time_zone) if stage.deadline else None


class StageDetailOut(StageOut):
    progress = serializers.SerializerMethodField()
    rules = serializers.SerializerMethodField()
    rules_version = serializers.IntegerField(allow_null=True)
    notices = serializers.SerializerMethodField()
    deadlines = serializers.SerializerMethodField(help_text="The next 100 at most, if each locks on time.")
    voids = VoidOut(source="voided", many=True, help_text="Its locks that were taken back.")

    @extend_schema_field(DeadlineOut(many=True))
    def get_deadlines(self, stage: Stage) -> Any:
        zone, coming = stage.league.time_zone, coming_deadlines(stage).items()
        rows = [{"matchday": n, "deadline": due, "local_deadline": show_time(due, zone)} for n, due in coming]
        return DeadlineOut(rows, many=True).data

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
    matchday = matchday_field("Needed if the stage has several, so that asking twice never locks two.")
    confirm = serializers.BooleanField(
        required=False, help_text="Lock although a recent change may have made sheets illegal."
    )


class BatchOut(Output):
    id = serializers.IntegerField()
    size = serializers.IntegerField()
    state = enums.BatchState()
    attempts = serializers.IntegerField()
    error = serializers.CharField()
