from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import DryRunQuery, Output


class RosterQuery(DryRunQuery):
    same_player = serializers.CharField(
        default="", help_text="Shared names that are each one person's, one to a line. `*` is every other."
    )
    different_players = serializers.CharField(
        default="", help_text="Shared names of which each new row is another person's, in the same form."
    )


class RosterRowOut(Output):
    row = serializers.IntegerField(source="row.number", help_text="As the spreadsheet numbers it.")
    player = serializers.CharField(source="row.player")
    name = serializers.CharField()
    action = enums.RosterAction()
    note = serializers.CharField()
    entry = serializers.IntegerField(source="entry.pk", allow_null=True)
    receipt = serializers.CharField(allow_null=True)


class RosterReportOut(Output):
    saved = serializers.BooleanField()
    stage = serializers.IntegerField(source="stage.number")
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Rows, by action.")
    rows = RosterRowOut(source="outcomes", many=True)
