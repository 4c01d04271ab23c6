from drf_spectacular.utils import extend_schema_serializer
from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import LARGEST_ID, Name, Number, Output, Verbatim
from api.serializers.leagues import ChampionOut
from api.serializers.stages import ReasonIn
from api.serializers.tables import OverallOut
from engine.values import Json
from leagues.matches.previews import StageChange
from leagues.matches.services.ruling import Outcome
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
    replayed = serializers.BooleanField(
        source="repair.replayed", help_text="The whole stage is played again."
    )
    played = serializers.SerializerMethodField()
    superseded = serializers.IntegerField(source="repair.superseded")
    moves = StandingMoveOut(many=True, help_text="Each row that changes, joins or leaves.")

    def get_played(self, change: StageChange) -> int:
        return len(change.repair.fresh)


@extend_schema_serializer(component_name="OverallMove")
class OverallMoveOut(OverallOut):
    rank_before = serializers.IntegerField(source="before.rank", allow_null=True)


class RulingOutcomeOut(Output):
    ruling = RulingOut()
    repairs = RepairOut(many=True, help_text="More than one means that it needs replay_later.")
    overall = OverallMoveOut(
        source="overall.table", many=True, help_text="The whole table, after the ruling."
    )
    champions = ChampionOut(
        source="overall.champions", many=True, help_text="Empty until the last stage finishes."
    )
    champions_before = ChampionOut(source="overall.champions_before", many=True)
    stays_in = serializers.SerializerMethodField(
        help_text="Later stages that had locked with an entry now disqualified from the league, and keep it."
    )

    def get_stays_in(self, outcome: Outcome) -> list[int]:
        return [stage.number for stage in outcome.stays_in]
