from rest_framework import serializers

from api.serializers.base import LARGEST_ID, Choice, Name, Number, Output
from api.serializers.leagues import ReasonIn
from engine.game import Json
from leagues.matches.models import Ruling
from leagues.matches.repairs import Repair
from leagues.seasons.services.limits import MOST_ENTRIES

_NUMBER: Json = {"min_value": 1, "max_value": LARGEST_ID, "required": False}


class RulingIn(ReasonIn):
    """Entries go by their characters' names in the stage."""

    kind = Choice(Ruling.Kind.values)
    replay_later = serializers.BooleanField(
        required=False, help_text="Replay locked stages whose lineup it changes."
    )
    entry = Name(required=False, help_text="disqualify")
    penalty = Choice(["forfeit", "strike"], required=False, help_text="disqualify")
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


class RulingOut(Output):
    number = serializers.IntegerField()
    kind = serializers.CharField()
    reason = serializers.CharField()
    details = serializers.DictField()
    made_by = serializers.CharField(source="made_by.username", allow_null=True)
    made_at = serializers.DateTimeField(allow_null=True, help_text="Null in a preview.")


class PlacingOut(Output):
    group = serializers.IntegerField()
    rank = serializers.IntegerField()
    points = Number()


class MoveOut(Output):
    entry = serializers.IntegerField()
    name = serializers.CharField()
    before = PlacingOut(allow_null=True)
    after = PlacingOut(allow_null=True)


class RepairOut(Output):
    stage = serializers.IntegerField(source="stage.number")
    replayed = serializers.BooleanField(help_text="The whole stage is played again.")
    played = serializers.SerializerMethodField()
    superseded = serializers.IntegerField()
    moves = MoveOut(many=True, help_text="Each row that changes, joins or leaves.")

    def get_played(self, repair: Repair) -> int:
        return len(repair.fresh)


class RulingOutcomeOut(Output):
    ruling = RulingOut()
    repairs = RepairOut(many=True, help_text="More than one means that it needs replay_later.")
