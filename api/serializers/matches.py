from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import LARGEST_ID, Input, Listed, Output, pair_of_numbers
from api.serializers.games import LogEventOut, SheetOut
from leagues.matches.models import Match


class MatchQuery(Input):
    entry = serializers.IntegerField(
        min_value=1, max_value=LARGEST_ID, required=False, help_text="An entry's id."
    )
    superseded = serializers.BooleanField(default=False, help_text="List those that a ruling superseded.")


class LeagueMatchQuery(MatchQuery):
    stage = serializers.IntegerField(
        min_value=1, max_value=LARGEST_ID, required=False, help_text="A stage's number."
    )


class LogQuery(Input):
    format = enums.LogFormat(required=False)


class _Fixture(Listed):
    group = serializers.IntegerField()
    round = serializers.IntegerField()
    slot = serializers.IntegerField()
    code = serializers.CharField(source="name.code", help_text="Such as W1.2, L2.1 or GF1.1.")
    title = serializers.CharField(source="name.title")


class VerdictOut(Output):
    reason = enums.VerdictReason()
    counts = serializers.BooleanField(help_text="Whether the match is in the table.")
    message = serializers.CharField(source="*")


class MatchOut(_Fixture):
    id = serializers.IntegerField()
    stage = serializers.IntegerField(source="stage.number")
    generation = serializers.IntegerField(help_text="1, unless it was played after a ruling.")
    a = serializers.CharField(source="a.name")
    b = serializers.CharField(source="b.name")
    winner = serializers.CharField(source="winner.name", allow_null=True, help_text="After any verdict.")
    hp = serializers.SerializerMethodField(
        help_text="The engine's result, which nothing changes. In the mech game, the games that each won."
    )
    turns = serializers.IntegerField(source="length", help_text="In the mech game, the rounds of all games.")
    seed = serializers.CharField(allow_null=True, help_text="Of its dice, in a game that has them.")
    verdict = VerdictOut(source="ruled", allow_null=True)

    @extend_schema_field(pair_of_numbers(""))
    def get_hp(self, match: Match) -> list[int]:
        return [match.score_a, match.score_b]


class MatchDetailOut(MatchOut):
    league = serializers.CharField(source="stage.league.slug")
    rules_version = serializers.IntegerField(source="played_in.rules_version")


class MatchLogOut(MatchDetailOut):
    """A match, replayed from its frozen sheets and rules."""

    sheets = serializers.SerializerMethodField(help_text="Those of a and b.")
    verified = serializers.SerializerMethodField(help_text="The replay agrees with the stored result.")
    events = serializers.SerializerMethodField()

    @extend_schema_field(SheetOut(many=True))
    def get_sheets(self, match: Match) -> Any:
        return [match.a.sheet, match.b.sheet]

    def get_verified(self, _match: Match) -> bool:
        return bool(self.context["log"].verified)

    @extend_schema_field(LogEventOut(many=True))
    def get_events(self, _match: Match) -> Any:
        return list(self.context["log"].replay.events)


class ByeOut(_Fixture):
    kind = enums.ByeKind()
    name = serializers.CharField(source="entrant", allow_null=True, help_text="Who goes through.")
    absent = serializers.ListField(child=serializers.CharField(), help_text="The disqualified.")
