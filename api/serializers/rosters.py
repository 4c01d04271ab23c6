from rest_framework import serializers

from api.serializers.base import Output
from leagues.rosters.outcomes import Action


class RosterRowOut(Output):
    row = serializers.IntegerField(source="row.number", help_text="As the spreadsheet numbers it.")
    player = serializers.CharField(source="row.player")
    name = serializers.CharField()
    action = serializers.ChoiceField([action.value for action in Action])
    note = serializers.CharField()
    entry = serializers.IntegerField(source="entry.pk", allow_null=True)
    receipt = serializers.CharField(allow_null=True)


class RosterOut(Output):
    saved = serializers.BooleanField()
    stage = serializers.IntegerField(source="stage.number")
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Rows, by action.")
    rows = RosterRowOut(source="outcomes", many=True)
