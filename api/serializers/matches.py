from rest_framework import serializers

from api.serializers.base import LARGEST_ID, Choice, Input, Output
from engine.game import Json
from leagues.matches.models import Match
from leagues.matches.selectors.matches import Log


class MatchScope(Input):
    superseded = serializers.BooleanField(required=False, help_text="List those that a ruling superseded.")


class LeagueMatchScope(MatchScope):
    stage = serializers.IntegerField(
        min_value=1, max_value=LARGEST_ID, required=False, help_text="A stage's number."
    )


class LogFormat(Input):
    format = Choice(["json", "text"], required=False)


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
    seed = serializers.CharField(required=False, help_text="Of its dice, in a game that has them.")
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
        } | ({"seed": seed} if (seed := match.seed) else {})


class LeagueMatchOut(MatchOut):
    stage = serializers.IntegerField(source="stage.number")

    def to_representation(self, instance: Match) -> Json:
        return super().to_representation(instance) | {"stage": instance.stage.number}


class LogOut(LeagueMatchOut):
    league = serializers.CharField(source="stage.league.slug")
    rules_version = serializers.IntegerField(source="played_in.rules_version")
    sheets = serializers.ListField(child=serializers.DictField(), required=False)
    verified = serializers.BooleanField(required=False, help_text="The replay agrees with the stored result.")
    events = serializers.ListField(
        child=serializers.DictField(),
        required=False,
        help_text="Each has a type, turn, hp, text, and a rule: its id, title and whether it is our ruling.",
    )

    def to_representation(self, instance: Log) -> Json:  # type: ignore[override]
        return super().to_representation(instance.match) | {
            "league": instance.match.stage.league.slug,
            "rules_version": instance.match.played_in.rules_version,
            "sheets": [instance.match.a.sheet, instance.match.b.sheet],
            "verified": instance.verified,
            "events": list(instance.replay.events),
        }


class ByeOut(_Fixture):
    kind = serializers.CharField(help_text="bye or walkover.")
    name = serializers.CharField(source="entrant", allow_null=True, help_text="Who goes through.")
    absent = serializers.ListField(child=serializers.CharField(), help_text="The disqualified.")
