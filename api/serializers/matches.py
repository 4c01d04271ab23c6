from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import LARGEST_ID, Input, Verbatim, pair_of_numbers
from api.serializers.games import LogEventOut, SheetOut
from api.serializers.stages import matchday_field
from engine.values import Json
from leagues.matches.selectors.fixtures import Fixture
from leagues.matches.selectors.matches import Log


class MatchQuery(Input):
    entry = serializers.IntegerField(
        min_value=1, max_value=LARGEST_ID, required=False, help_text="An entry's id."
    )
    superseded = serializers.BooleanField(
        default=False, help_text="List those that were superseded or voided."
    )


class LeagueMatchQuery(MatchQuery):
    stage = serializers.IntegerField(
        min_value=1, max_value=LARGEST_ID, required=False, help_text="A stage's number."
    )


class LogPartQuery(Input):
    part = serializers.IntegerField(
        min_value=1,
        max_value=LARGEST_ID,
        required=False,
        help_text="Only one part of the log, from 1: in the mech game, one game. "
        "Without it, a log that is too long for one reply answers 409 `log_in_parts`.",
    )


class LogQuery(LogPartQuery):
    format = enums.LogFormat(required=False)


class FixtureQuery(Input):
    matchday = matchday_field("Only those of one matchday.")
    entry = serializers.IntegerField(
        min_value=1, max_value=LARGEST_ID, required=False, help_text="An entry's id."
    )


class _Fixture(Verbatim):
    matchday = serializers.IntegerField()
    group = serializers.IntegerField()
    round = serializers.IntegerField()
    slot = serializers.IntegerField()
    code = serializers.CharField(help_text="Such as W1.2, L2.1 or GF1.1.")
    title = serializers.CharField()


class VerdictOut(Verbatim):
    reason = enums.VerdictReason()
    counts = serializers.BooleanField(help_text="Whether the match is in the table.")
    message = serializers.CharField()


class FixtureOut(_Fixture):
    a = serializers.CharField()
    b = serializers.CharField()
    entries = pair_of_numbers("The ids of a and b.")
    match = serializers.IntegerField(allow_null=True, help_text="Its id, once it has been played.")
    winner = serializers.CharField(allow_null=True, help_text="Null until then, and for a draw.")

    def to_representation(self, instance: Fixture) -> Json:
        match, a, b = instance.match, instance.a, instance.b
        return {key: getattr(instance, key) for key in ("matchday", "group", "round", "slot")} | {
            "code": instance.name.code,
            "title": instance.name.title,
            "a": a.name,
            "b": b.name,
            "entries": [a.entry, b.entry],
            "match": match and match.pk,
            "winner": match.winner.name if match and match.winner else None,
        }


class MatchOut(_Fixture):
    id = serializers.IntegerField()
    stage = serializers.IntegerField()
    generation = serializers.IntegerField(help_text="1, unless it was played after a ruling or a void.")
    a = serializers.CharField()
    b = serializers.CharField()
    winner = serializers.CharField(allow_null=True, help_text="After any verdict.")
    hp = pair_of_numbers(
        "The engine's result, which nothing changes. In the mech game, the games that each won."
    )
    turns = serializers.IntegerField(help_text="In the mech game, the rounds of all games.")
    seed = serializers.CharField(allow_null=True, help_text="Of its dice, in a game that has them.")
    verdict = VerdictOut(allow_null=True)


class MatchDetailOut(MatchOut):
    league = serializers.CharField()
    rules_version = serializers.IntegerField()


class LogPartOut(Verbatim):
    part = serializers.IntegerField(allow_null=True, help_text="Null if these are all the events.")
    parts = serializers.IntegerField(help_text="How many parts the log can be asked for in.")
    complete = serializers.BooleanField(
        help_text="False if the match is too much work to replay, so that its last part stops before its end."
    )
    events = LogEventOut(many=True)

    @staticmethod
    def shown(log: Log) -> Json:
        events = list(log.replay.events)
        return {"part": log.part, "parts": log.parts, "complete": log.is_complete, "events": events}


class MatchLogOut(MatchDetailOut, LogPartOut):
    """A match, replayed from its frozen sheets and rules."""

    sheets = SheetOut(many=True, help_text="Those of a and b.")
    verified = serializers.BooleanField(
        help_text="The whole match agrees with the stored result, whichever part is shown. "
        "False too if the log is not `complete`."
    )


class ByeOut(_Fixture):
    kind = enums.ByeKind()
    name = serializers.CharField(allow_null=True, help_text="Who goes through.")
    absent = serializers.ListField(child=serializers.CharField(), help_text="Those who could not play.")

    def to_representation(self, instance: Json) -> Json:
        name = instance["name"]
        kept = {key: instance[key] for key in ("matchday", "group", "round", "slot", "kind", "absent")}
        return kept | {"code": name.code, "title": name.title, "name": instance["entrant"]}
