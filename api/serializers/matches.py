from rest_framework import serializers

from api.serializers.base import LARGEST_ID, Input, Output
from engine.game import Json
from leagues.matches.models import Match
from leagues.matches.selectors.matches import Log


class GroupFilter(Input):
    group = serializers.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)


class MatchFilter(GroupFilter):
    entry = serializers.IntegerField(source="entry_id", min_value=1, max_value=LARGEST_ID, required=False)
    round = serializers.IntegerField(source="round_number", min_value=1, max_value=LARGEST_ID, required=False)
    superseded = serializers.BooleanField(required=False, help_text="List those that a ruling superseded.")


class _Fixture(Output):
    group = serializers.IntegerField()
    round = serializers.IntegerField()
    slot = serializers.IntegerField()
    code = serializers.CharField(source="name.code", help_text="Such as W1.2, L2.1 or GF1.1.")
    title = serializers.CharField(source="name.title")


class VerdictOut(Output):
    reason = serializers.CharField()
    counts = serializers.BooleanField(help_text="Whether the match is in the table.")
    message = serializers.CharField(source="*")


class MatchOut(_Fixture):
    id = serializers.IntegerField()
    generation = serializers.IntegerField()
    a = serializers.CharField(source="a.name")
    b = serializers.CharField(source="b.name")
    winner = serializers.CharField(source="winner.name", allow_null=True, help_text="After any verdict.")
    hp = serializers.ListField(
        child=serializers.IntegerField(), help_text="The engine's result, which nothing changes."
    )
    turns = serializers.IntegerField(source="length")
    verdict = VerdictOut(source="ruled", allow_null=True)

    def to_representation(self, instance: Match) -> Json:
        """By hand, since a list can be long and going field by field takes three times as long."""
        match, winner, verdict = instance, instance.winner, instance.ruled
        return {
            "id": match.pk,
            "group": match.group,
            "round": match.round,
            "slot": match.slot,
            "code": match.name.code,
            "title": match.name.title,
            "generation": match.generation,
            "a": match.a.name,
            "b": match.b.name,
            "winner": winner and winner.name,
            "hp": [match.score_a, match.score_b],
            "turns": match.length,
            "verdict": verdict
            and {"reason": verdict.reason, "counts": verdict.counts, "message": str(verdict)},
        }


class LogOut(MatchOut):
    league = serializers.CharField(source="stage.league.slug")
    stage = serializers.IntegerField(source="stage.number")
    rules_version = serializers.IntegerField(source="played_in.rules_version")
    sheets = serializers.ListField(child=serializers.DictField(), required=False)
    verified = serializers.BooleanField(required=False, help_text="The replay agrees with the stored result.")
    events = serializers.ListField(child=serializers.DictField(), required=False)

    def to_representation(self, instance: Log) -> Json:  # type: ignore[override]
        return super().to_representation(instance.match) | {
            "league": instance.match.stage.league.slug,
            "stage": instance.match.stage.number,
            "rules_version": instance.match.played_in.rules_version,
            "sheets": [instance.match.a.sheet, instance.match.b.sheet],
            "verified": instance.verified,
            "events": list(instance.replay.events),
        }


class ByeOut(_Fixture):
    kind = serializers.CharField(help_text="bye or walkover.")
    name = serializers.CharField(source="entrant", allow_null=True, help_text="Who goes through.")
    absent = serializers.ListField(child=serializers.CharField(), help_text="The disqualified.")
