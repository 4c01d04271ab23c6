from typing import Any

from django.utils.duration import duration_iso_string
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from api.serializers.base import Choice, Input, Name, Number, Output, RemarkOut
from engine.formats import FORMATS
from engine.game import BetweenStages, Json, Levels, Use
from engine.games import GAMES
from leagues.audit.models import Record
from leagues.matches.selectors import progress_of
from leagues.seasons.models import League, Staff, Stage
from leagues.seasons.selectors.leagues import notices

MOST_STAGES = 50


class StageIn(Input):
    name = Name(max_length=120, required=False)
    format = Choice(list(FORMATS), required=False)
    deadline = serializers.CharField(
        max_length=60, required=False, allow_null=True, help_text="A time, or a duration from opening."
    )
    budget = serializers.IntegerField(required=False, allow_null=True)
    points = serializers.ListField(
        child=Number(min_value=-1000, max_value=1000),
        min_length=3,
        max_length=3,
        required=False,
        help_text="For a win, a draw and a loss.",
    )
    criteria = serializers.ListField(
        child=serializers.CharField(max_length=40), max_length=20, required=False
    )


class LeagueSettingsIn(Input):
    name = Name(max_length=120)
    description = serializers.CharField(max_length=5000, required=False, allow_blank=True)
    rules = serializers.DictField(required=False, help_text="House rules.")
    levels = Choice(list(map(str, Levels)), required=False)
    use = Choice(list(map(str, Use)), required=False, help_text="What counts as one use of a skill.")
    between_stages = Choice(list(map(str, BetweenStages)), required=False)
    time_zone = serializers.CharField(max_length=60, required=False)
    visibility = Choice(League.Visibility.values, required=False)
    entry_open = serializers.BooleanField(required=False)
    entries_per_player = serializers.IntegerField(min_value=1, max_value=100, required=False)


class LeagueIn(LeagueSettingsIn):
    slug = serializers.SlugField(max_length=60)
    game = Choice(list(GAMES), required=False)
    stages = serializers.ListField(child=StageIn(), min_length=1, max_length=MOST_STAGES)


class ProgressOut(Output):
    played = serializers.IntegerField()
    total = serializers.IntegerField()
    failed = serializers.IntegerField(help_text="Matches that wait for an organiser's retry.")


class StageOut(Output):
    number = serializers.IntegerField()
    name = serializers.CharField()
    format = serializers.CharField()
    state = serializers.ChoiceField(Stage.State.values)
    hold = serializers.CharField(
        help_text="Why a stage past its deadline waits for the organiser, if it does."
    )
    deadline = serializers.DateTimeField(allow_null=True)
    duration = serializers.SerializerMethodField()
    budget = serializers.IntegerField(allow_null=True)
    points = serializers.ListField(child=Number())
    criteria = serializers.ListField(child=serializers.CharField())
    opened_at = serializers.DateTimeField(allow_null=True)
    locked_at = serializers.DateTimeField(allow_null=True)
    finished_at = serializers.DateTimeField(allow_null=True)
    entrants = serializers.IntegerField()

    def get_duration(self, stage: Stage) -> str | None:
        return duration_iso_string(stage.duration) if stage.duration else None


class StageDetailOut(StageOut):
    progress = serializers.SerializerMethodField()
    rules = serializers.SerializerMethodField()
    rules_version = serializers.IntegerField(allow_null=True)

    @extend_schema_field(ProgressOut)
    def get_progress(self, stage: Stage) -> Any:
        return ProgressOut(progress_of(stage)).data

    def get_rules(self, stage: Stage) -> Json:
        return stage.game.write_rules(stage.rules_in_force())


class LeagueOut(Output):
    slug = serializers.CharField()
    name = serializers.CharField()
    description = serializers.CharField()
    game = serializers.CharField()
    rules = serializers.DictField()
    levels = serializers.CharField()
    use = serializers.CharField()
    between_stages = serializers.CharField()
    time_zone = serializers.CharField()
    visibility = serializers.CharField()
    entry_open = serializers.BooleanField()
    entries_per_player = serializers.IntegerField()
    stages = StageOut(many=True)
    notices = serializers.SerializerMethodField()

    @extend_schema_field(RemarkOut(many=True))
    def get_notices(self, league: League) -> Any:
        return RemarkOut(notices(league), many=True).data


class StaffIn(Input):
    username = serializers.CharField(max_length=150)
    role = Choice(Staff.Role.values)


class StaffOut(Output):
    username = serializers.CharField(source="player.username")
    role = serializers.CharField()


class RecordOut(Output):
    number = serializers.IntegerField()
    at = serializers.DateTimeField()
    actor = serializers.UUIDField(allow_null=True)
    action = serializers.CharField()
    details = serializers.DictField()
    previous = serializers.CharField()
    hash = serializers.CharField()

    def to_representation(self, instance: Record) -> Json:
        return instance.content() | {"hash": instance.hash}
