"""A player's public page."""

from rest_framework import serializers

from api.serializers.base import Input, Output


class RecordOut(Output):
    wins = serializers.IntegerField()
    draws = serializers.IntegerField()
    losses = serializers.IntegerField()


class HeadToHeadOut(RecordOut):
    latest = serializers.ListField(
        source="latest_ids", child=serializers.IntegerField(), help_text="The ids of their last five matches."
    )


class PlayedEntryOut(Output):
    league = serializers.CharField(source="league.slug")
    league_name = serializers.CharField(source="league.name")
    entry = serializers.IntegerField(source="pk")
    name = serializers.CharField()


class FinishOut(Output):
    league = serializers.CharField(source="stage.league.slug")
    league_name = serializers.CharField(source="stage.league.name")
    stage = serializers.IntegerField(source="stage.number")
    finished_at = serializers.DateTimeField(source="stage.finished_at")
    entry = serializers.IntegerField(source="place.entry_id")
    name = serializers.CharField(source="place.name")
    group = serializers.IntegerField(source="row.group")
    rank = serializers.IntegerField(source="row.rank")
    of = serializers.IntegerField(source="group_size", help_text="The size of its group.")
    wins = serializers.IntegerField(source="row.wins")
    draws = serializers.IntegerField(source="row.draws")
    losses = serializers.IntegerField(source="row.losses")
    disqualified = serializers.BooleanField(source="row.disqualified")


class CareerOut(Output):
    username = serializers.CharField(source="career.player.username")
    hidden = serializers.BooleanField(
        source="career.player.page_hidden", help_text="Then only they can read it."
    )
    record = RecordOut(source="career.record", help_text="Of all the matches that count in a table.")
    titles = PlayedEntryOut(source="career.titles", many=True, help_text="The newest 100.")
    characters = PlayedEntryOut(source="career.characters", many=True, help_text="The newest 100.")
    finishes = FinishOut(many=True, help_text="The newest 100. `finishes/` lists them all.")
    head_to_head = HeadToHeadOut(
        source="career.head_to_head",
        allow_null=True,
        help_text="Their record against you, if you are another player.",
    )


class OwnPageIn(Input):
    hidden = serializers.BooleanField()


class OwnPageOut(Output):
    hidden = serializers.BooleanField(source="page_hidden")
