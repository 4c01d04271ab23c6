"""A hill, and what each repeat did to it."""

from rest_framework import serializers

from api.serializers.base import Output


class HillEntryOut(Output):
    entry = serializers.IntegerField(source="pk")
    name = serializers.CharField()
    player = serializers.CharField(source="player_name")


class HolderOut(Output):
    entry = serializers.IntegerField(source="entry.pk")
    name = serializers.CharField(source="entry.name")
    player = serializers.CharField(source="entry.player_name")
    age = serializers.IntegerField(help_text="The repeats in a row that it has survived.")


class KnockoutOut(HolderOut):
    by = HillEntryOut(allow_null=True, help_text="The challenger that took its place, if one did.")


class RepeatOut(Output):
    stage = serializers.IntegerField(source="stage.number")
    finished_at = serializers.DateTimeField(source="stage.finished_at")
    king = HillEntryOut(allow_null=True)
    reign = serializers.IntegerField(help_text="The repeats in a row that the king has won.")
    holders = HolderOut(many=True, help_text="Best first.")
    knockouts = KnockoutOut(many=True, help_text="The holders that fell off.")
    repelled = HillEntryOut(many=True, help_text="The challengers that did not stay.")


class ReignOut(Output):
    king = HillEntryOut(allow_null=True)
    reign = serializers.IntegerField()
    until = serializers.IntegerField(source="stage.number", help_text="The last stage of it so far.")


class HillOut(Output):
    repeats = serializers.IntegerField(help_text="How many have finished.")
    latest = RepeatOut(allow_null=True, help_text="The hill now.")
    longest_reign = ReignOut(source="longest", allow_null=True)
    next_stage = serializers.IntegerField(source="coming.number", allow_null=True)
    challengers = serializers.IntegerField(help_text="The entries that have sent a sheet for it.")
