from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import OPTIONAL, Input, Output
from api.serializers.games import SheetOut
from engine.values import Json
from leagues.proof.findings import message_of
from leagues.proof.services import LARGEST_SAMPLE, LARGEST_SEED


class ReverificationIn(Input):
    sample = serializers.IntegerField(
        min_value=1,
        max_value=LARGEST_SAMPLE,
        help_text="How many matches to replay; all by default.",
        **OPTIONAL,
    )
    seed = serializers.IntegerField(
        min_value=0, max_value=LARGEST_SEED, help_text="Draws the sample; random by default.", **OPTIONAL
    )


class ReverificationFindingOut(Output):
    code = serializers.CharField()
    message = serializers.SerializerMethodField()
    where = serializers.DictField()
    stored = serializers.JSONField(allow_null=True)
    expected = serializers.JSONField(allow_null=True)

    def get_message(self, found: Json) -> str:
        return message_of(found)


class ReverificationOut(Output):
    id = serializers.IntegerField()
    stage = serializers.IntegerField(source="stage.number")
    generation = serializers.IntegerField()
    state = enums.ReverificationState(source="outcome")
    step = enums.ReverificationStep()
    checked = serializers.IntegerField(help_text="Matches so far, out of the total.")
    total = serializers.IntegerField()
    sample = serializers.IntegerField(allow_null=True)
    seed = serializers.IntegerField(allow_null=True)
    trail_length = serializers.IntegerField(help_text="The trail is checked this far.")
    differences = serializers.IntegerField()
    skipped = serializers.IntegerField(help_text="Matches too long for the referee.")
    error = serializers.CharField()
    started_by = serializers.CharField(source="started_by.username", allow_null=True)
    started_at = serializers.DateTimeField()
    finished_at = serializers.DateTimeField(allow_null=True)


class ReverificationDetailOut(ReverificationOut):
    findings = ReverificationFindingOut(many=True, help_text="The first 50 of each code.")


class LevellingOut(Output):
    label = serializers.CharField()  # type: ignore[assignment]
    submitted = serializers.IntegerField()
    played = serializers.IntegerField()


class SubmissionPlayOut(Output):
    stage = serializers.IntegerField(source="stage.number")
    matchday = serializers.IntegerField()
    carried_over = serializers.BooleanField()
    stands = serializers.BooleanField(help_text="False once a replay has left it out, or the lock is voided.")
    levelled = LevellingOut(
        many=True, allow_null=True, help_text="Automatic levels. Null if anything else differs: report it."
    )


class SubmissionOut(Output):
    id = serializers.IntegerField(source="submission.pk")
    stage = serializers.IntegerField(source="submission.stage.number", help_text="The one it was sent for.")
    matchday = serializers.IntegerField(source="submission.matchday")
    status = enums.SubmissionStatus()
    receipt = serializers.CharField(source="submission.receipt")
    submitted_at = serializers.DateTimeField(source="submission.submitted_at")
    submitted_by = serializers.CharField(source="submission.submitted_by.username", allow_null=True)
    token_name = serializers.CharField(source="submission.token_name", help_text="Empty for none.")
    played = SubmissionPlayOut(many=True)
    sheet = SheetOut(allow_null=True, help_text="Null while it is sealed to you.")
    salt = serializers.CharField(allow_null=True, help_text="Null while it is sealed to you.")
    text = serializers.CharField(allow_null=True, help_text="As sent. Only for its owner or sender.")
