from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import Number, Output, Verbatim

_TIED = "Nothing breaks its tie, so it shares the rank."
DISQUALIFIED_IN = "The stage whose ruling disqualified the entry from the league, if one did."


class TieBreakStepOut(Verbatim):
    criterion = serializers.CharField()
    value = Number()
    level = serializers.IntegerField(help_text="How many were level going in.")
    first = serializers.IntegerField(help_text="The first position in the table that they fill.")
    unmet = serializers.IntegerField(help_text="For head-to-head, the pairs of them that never met.")


class VacancyOut(Verbatim):
    """The entry that won a place in the next stage, and why it cannot take it."""

    entry = serializers.IntegerField()
    name = serializers.CharField()
    reason = enums.AbsenceReason()
    message = serializers.CharField()


class StandingOut(Verbatim):
    rank = serializers.IntegerField()
    tied = serializers.BooleanField(help_text=_TIED)
    entry = serializers.IntegerField()
    name = serializers.CharField()
    player = serializers.CharField()
    guest = serializers.BooleanField()
    group = serializers.IntegerField()
    points = Number()
    wins = serializers.IntegerField()
    draws = serializers.IntegerField()
    losses = serializers.IntegerField()
    byes = serializers.IntegerField()
    reached = serializers.CharField(allow_null=True, help_text="In a knockout.")
    disqualified = serializers.BooleanField()
    decided_by = serializers.CharField(allow_null=True)
    values = serializers.DictField(child=Number(allow_null=True), help_text="By criterion.")
    steps = TieBreakStepOut(many=True, help_text="Each criterion applied to it, in order.")
    rating = serializers.FloatField(allow_null=True, help_text="Bradley-Terry; null until its job has run.")
    form = serializers.CharField(help_text="With matchdays, its last five results, oldest first: W, D or L.")
    movement = serializers.IntegerField(allow_null=True, help_text="Ranks gained in the last matchday.")
    zone = enums.Zone(allow_null=True, help_text="In divisions, if the table would move it to another.")
    withdrawn = serializers.BooleanField()
    disqualified_in = serializers.IntegerField(allow_null=True, help_text=DISQUALIFIED_IN)
    in_place_of = VacancyOut(allow_null=True, help_text="If it goes on only as the next in line.")


class ExplanationShareOut(Output):
    opponent = serializers.CharField(allow_null=True)
    bye = serializers.BooleanField()
    value = Number()


class ExplanationStepOut(Output):
    criterion = serializers.CharField()
    title = serializers.CharField()
    rule = serializers.CharField()
    note = serializers.CharField()
    figure = Number(allow_null=True)
    level = serializers.IntegerField(allow_null=True, help_text="How many were level going in.")
    shares = ExplanationShareOut(many=True, help_text="They add up to the figure.")


class StandingDetailOut(StandingOut):
    explanation = ExplanationStepOut(many=True)


@extend_schema_serializer(component_name="OverallStanding")
class OverallOut(Output):
    rank = serializers.IntegerField(source="row.rank")
    tied = serializers.BooleanField(source="row.tied", help_text=_TIED)
    entry = serializers.IntegerField(source="entry.pk")
    name = serializers.CharField(source="entry.name")
    player = serializers.CharField(source="entry.player_name")
    guest = serializers.BooleanField(source="entry.is_guest")
    points = Number(source="row.points")
    disqualified = serializers.BooleanField(source="row.disqualified")
    withdrawn = serializers.BooleanField(source="entry.is_withdrawn")
    decided_by = serializers.CharField(source="row.decided_by", allow_null=True)
    stage_points = serializers.ListField(source="row.stage_points", child=Number(allow_null=True))
    last_stage = serializers.IntegerField(source="row.last_stage")


class _Showing(Verbatim):
    picks = serializers.IntegerField(help_text="Every copy on a sheet. The rest count each entrant once.")
    entrants = serializers.IntegerField()
    share = Number(help_text="Their part of the group.")
    wins = serializers.IntegerField()
    draws = serializers.IntegerField()
    losses = serializers.IntegerField()
    win_rate = Number(allow_null=True, help_text="A draw is half a win.")
    mean_points = Number()
    best_rank = serializers.IntegerField()


class LevelStatisticsOut(_Showing):
    level = serializers.IntegerField()


class SkillStatisticsOut(_Showing):
    skill = serializers.CharField()
    mean_level = Number()
    levels = LevelStatisticsOut(many=True)


class GroupStatisticsOut(Verbatim):
    group = serializers.IntegerField()
    skills = SkillStatisticsOut(many=True)


class StatisticsOut(Output):
    groups = GroupStatisticsOut(
        source="statistics", many=True, allow_null=True, help_text="Null until its job has run."
    )
