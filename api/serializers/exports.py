from rest_framework import serializers

from api.serializers.base import Output


class RulingNoteOut(Output):
    stage = serializers.IntegerField()
    number = serializers.IntegerField()
    kind = serializers.CharField()
    details = serializers.DictField(help_text="Entries are named by id.")
    reason = serializers.CharField()


class ExportedTableOut(Output):
    league = serializers.CharField()
    stage = serializers.IntegerField(allow_null=True)
    rulings = RulingNoteOut(many=True, help_text="Those in force.")
    rows = serializers.ListField(child=serializers.DictField())
