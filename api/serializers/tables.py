from rest_framework import serializers

from api.serializers.base import Number, Output
from engine.game import Json
from leagues.seasons.models import Standing

_STORED = (
    "rank",
    "tied",
    "points",
    "wins",
    "draws",
    "losses",
    "byes",
    "group",
    "decided_by",
    "disqualified",
    "reached",
    "values",
    "steps",
)


class _Row(Output):
    rank = serializers.IntegerField(source="row.rank")
    tied = serializers.BooleanField(
        source="row.tied", help_text="Nothing breaks its tie, so it shares the rank."
    )
    points = Number(source="row.points")
    decided_by = serializers.CharField(source="row.decided_by", allow_null=True)
    disqualified = serializers.BooleanField(source="row.disqualified")


class StandingOut(_Row):
    name = serializers.CharField(source="place.name")
    entry = serializers.IntegerField(source="place.entry_id")
    player = serializers.CharField(source="place.entry.player_name")
    guest = serializers.BooleanField(source="place.entry.is_guest")
    group = serializers.IntegerField(source="row.group")
    wins = serializers.IntegerField(source="row.wins")
    draws = serializers.IntegerField(source="row.draws")
    losses = serializers.IntegerField(source="row.losses")
    byes = serializers.IntegerField(source="row.byes")
    reached = serializers.CharField(source="row.reached", allow_null=True, help_text="In a knockout.")
    values = serializers.JSONField(source="row.values", help_text="By criterion.")
    steps = serializers.JSONField(source="row.steps", help_text="Each criterion applied to it, in order.")
    rating = serializers.FloatField(allow_null=True, help_text="Bradley-Terry; null until its job has run.")

    def to_representation(self, instance: Standing) -> Json:
        """By hand, since a list can be long and going field by field takes three times as long."""
        entry = instance.place.entry
        return {
            "name": instance.place.name,
            **{key: instance.row[key] for key in _STORED},
            "entry": entry.pk,
            "player": entry.player_name,
            "guest": entry.is_guest,
            "rating": instance.rating,
        }


class ShareOut(Output):
    opponent = serializers.CharField(allow_null=True)
    bye = serializers.BooleanField()
    value = Number()


class StepOut(Output):
    criterion = serializers.CharField()
    title = serializers.CharField()
    rule = serializers.CharField()
    note = serializers.CharField()
    figure = Number(allow_null=True)
    level = serializers.IntegerField(allow_null=True, help_text="How many were level going in.")
    shares = ShareOut(many=True, help_text="They add up to the figure.")


class ExplainedOut(StandingOut):
    explanation = StepOut(many=True)


class OverallOut(_Row):
    name = serializers.CharField(source="entry.name")
    entry = serializers.IntegerField(source="entry_id")
    player = serializers.CharField(source="entry.player_name")
    guest = serializers.BooleanField(source="entry.is_guest")
    stage_points = serializers.ListField(source="row.stage_points", child=Number(allow_null=True))
    last_stage = serializers.IntegerField(source="row.last_stage")


class GroupStatisticsOut(Output):
    group = serializers.IntegerField()
    skills = serializers.ListField(child=serializers.DictField())


class StatisticsOut(Output):
    groups = GroupStatisticsOut(
        source="statistics", many=True, allow_null=True, help_text="Null until its job has run."
    )
