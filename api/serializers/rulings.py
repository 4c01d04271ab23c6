from typing import Any

from drf_spectacular.utils import extend_schema_field, extend_schema_serializer
from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import LARGEST_ID, Name, Number, Output, RemarkOut, Verbatim
from api.serializers.leagues import ChampionOut
from api.serializers.stages import ReasonIn
from api.serializers.tables import OverallOut
from engine.text.remarks import Remark
from engine.values import Json
from leagues.matches.models import RulingJob
from leagues.matches.previews import Outcome
from leagues.matches.selectors.rulings import outcome_of
from leagues.seasons.services.eligibility import MOST_ENTRIES

_NUMBER: Json = {"min_value": 1, "max_value": LARGEST_ID, "required": False}


class RulingIn(ReasonIn):
    """Entries go by their characters' names in the stage."""

    kind = enums.RulingKind()
    replay_later = serializers.BooleanField(
        required=False, help_text="Replay locked stages whose lineup it changes."
    )
    entry = Name(required=False, help_text="disqualify")
    penalty = enums.Penalty(required=False, help_text="disqualify")
    scope = enums.RulingScope(
        required=False, help_text="disqualify: `league`, the default, also keeps it out of stages to come"
    )
    match = serializers.IntegerField(**_NUMBER, help_text="overrule: the match's id")
    between = serializers.ListField(
        child=Name(), min_length=2, max_length=2, required=False, help_text="overrule"
    )
    round = serializers.IntegerField(**_NUMBER, help_text="overrule: if they met twice")
    winner = Name(required=False, allow_null=True, help_text="overrule: null for a draw")
    entries = serializers.ListField(
        child=Name(), min_length=2, max_length=MOST_ENTRIES, required=False, help_text="break_tie: best first"
    )
    rules_version = serializers.IntegerField(**_NUMBER, help_text="replay: the newest by default")
    undoes = serializers.IntegerField(**_NUMBER, help_text="undo: a ruling's number")


class RulingDetailsOut(Verbatim):
    """Each kind of ruling has some of these keys. Entries go by their ids."""

    entry = serializers.IntegerField(required=False, help_text="disqualify")
    penalty = enums.Penalty(required=False, help_text="disqualify")
    scope = enums.RulingScope(required=False, help_text="disqualify: `stage` if it is missing")
    group = serializers.IntegerField(required=False, help_text="overrule")
    round = serializers.IntegerField(required=False, help_text="overrule")
    slot = serializers.IntegerField(required=False, help_text="overrule")
    winner = serializers.IntegerField(required=False, allow_null=True, help_text="overrule: null for a draw")
    entries = serializers.ListField(
        child=serializers.IntegerField(), required=False, help_text="overrule: a and b. break_tie: best first"
    )
    rules_version = serializers.IntegerField(required=False, help_text="replay")
    undoes = serializers.IntegerField(required=False, help_text="undo")


class RulingOut(Output):
    number = serializers.IntegerField()
    kind = enums.RulingKind()
    reason = serializers.CharField()
    details = RulingDetailsOut()
    made_by = serializers.CharField(source="made_by.username", allow_null=True)
    made_at = serializers.DateTimeField(allow_null=True, help_text="Null in a preview.")


class PlacingOut(Output):
    group = serializers.IntegerField()
    rank = serializers.IntegerField()
    points = Number()


class StandingMoveOut(Output):
    entry = serializers.IntegerField()
    name = serializers.CharField()
    withdrawn = serializers.BooleanField()
    before = PlacingOut(allow_null=True)
    after = PlacingOut(allow_null=True)


class RepairOut(Output):
    stage = serializers.IntegerField(source="stage.number")
    replayed = serializers.BooleanField(help_text="The whole stage is played again.")
    played = serializers.IntegerField()
    superseded = serializers.IntegerField()
    moves = StandingMoveOut(many=True, help_text="Each row that changes, joins or leaves.")


@extend_schema_serializer(component_name="OverallMove")
class OverallMoveOut(OverallOut):
    rank_before = serializers.IntegerField(source="before.rank", allow_null=True)


class RulingOutcomeOut(Output):
    ruling = RulingOut()
    repairs = RepairOut(many=True, help_text="More than one means that it needs replay_later.")
    overall = OverallMoveOut(many=True, help_text="The whole table, after the ruling.")
    champions = ChampionOut(many=True, help_text="Empty until the last stage finishes.")
    champions_before = ChampionOut(many=True)
    stays_in = serializers.SerializerMethodField(
        help_text="Later stages that had locked with an entry now disqualified from the league, and keep it."
    )

    def get_stays_in(self, outcome: Outcome) -> list[int]:
        return [stage.number for stage in outcome.stays_in]


class RulingJobOut(Output):
    """A ruling, or a preview, that was too long to work out in its request."""

    id = serializers.IntegerField()
    state = enums.RulingJobState(
        help_text="`failed` if the ruling was refused, and then nothing has changed."
    )
    kind = enums.RulingKind(source="asked.kind")
    dry_run = serializers.BooleanField()
    asked_by = serializers.CharField(source="asked_by.username")
    asked_at = serializers.DateTimeField()
    played = serializers.IntegerField(help_text="The new matches so far.")
    problems = serializers.SerializerMethodField(help_text="Why it failed.")

    @extend_schema_field(RemarkOut(many=True))
    def get_problems(self, job: RulingJob) -> Any:
        return RemarkOut([Remark(**each) for each in job.problems], many=True).data


class RulingJobDetailOut(RulingJobOut):
    outcome = serializers.SerializerMethodField(help_text="Once it is `done`: what a short ruling replies.")

    @extend_schema_field(RulingOutcomeOut(allow_null=True))
    def get_outcome(self, job: RulingJob) -> Any:
        return RulingOutcomeOut(outcome).data if (outcome := outcome_of(job)) else None
