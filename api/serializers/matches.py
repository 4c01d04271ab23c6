from rest_framework import serializers

from api.serializers.base import LARGEST_ID, Number, Output
from engine.game import Json
from leagues.matches.models import Match
from leagues.matches.selectors import Log


class StandingOut(Output):
    rank = serializers.IntegerField()
    name = serializers.CharField(source="place.name")
    entry = serializers.IntegerField(source="place.entry_id")
    player = serializers.CharField(source="place.entry.player_name")
    points = Number()
    wins = serializers.IntegerField()
    draws = serializers.IntegerField()
    losses = serializers.IntegerField()
    values = serializers.DictField(help_text="By criterion.")
    decided_by = serializers.CharField()
    tied = serializers.BooleanField()


class MatchFilter(Output):
    entry = serializers.IntegerField(source="entry_id", min_value=1, max_value=LARGEST_ID, required=False)
    round = serializers.IntegerField(source="round_number", min_value=1, max_value=LARGEST_ID, required=False)


class MatchOut(Output):
    id = serializers.IntegerField()
    group = serializers.IntegerField()
    round = serializers.IntegerField()
    slot = serializers.IntegerField()
    a = serializers.CharField(source="a.name")
    b = serializers.CharField(source="b.name")
    winner = serializers.CharField(source="winner.name", allow_null=True)
    hp = serializers.SerializerMethodField()
    turns = serializers.IntegerField(source="length")

    def get_hp(self, match: Match) -> list[int]:
        return [match.score_a, match.score_b]


class LogOut(MatchOut):
    league = serializers.CharField(source="stage.league.slug")
    stage = serializers.IntegerField(source="stage.number")
    rules_version = serializers.IntegerField(source="stage.rules_version")
    sheets = serializers.ListField(child=serializers.DictField(), required=False)
    verified = serializers.BooleanField(required=False, help_text="The replay agrees with the stored result.")
    events = serializers.ListField(child=serializers.DictField(), required=False)

    def to_representation(self, instance: Log) -> Json:
        return super().to_representation(instance.match) | {
            "sheets": [instance.match.a.sheet, instance.match.b.sheet],
            "verified": instance.verified,
            "events": list(instance.replay.events),
        }


class BatchOut(Output):
    id = serializers.IntegerField()
    size = serializers.IntegerField()
    state = serializers.CharField()
    attempts = serializers.IntegerField()
    error = serializers.CharField()
