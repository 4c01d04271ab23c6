from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import Output
from api.serializers.rulings import RulingDetailsOut


class RulingInForceOut(Output):
    stage = serializers.IntegerField()
    number = serializers.IntegerField()
    kind = enums.RulingKind()
    details = RulingDetailsOut()
    reason = serializers.CharField()


class ExportedTableOut(Output):
    league = serializers.CharField()
    stage = serializers.IntegerField(allow_null=True)
    rulings = RulingInForceOut(many=True, help_text="Those in force.")
    rows = serializers.ListField(
        child=serializers.DictField(), help_text="Their keys are the table's columns."
    )
