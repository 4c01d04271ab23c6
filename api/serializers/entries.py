from django.utils.translation import gettext as _
from rest_framework import serializers

from api.serializers.base import LARGEST_ID, Input, Name, Output, RemarkOut, SheetField
from engine.game import Json


class DryRun(Input):
    dry_run = serializers.BooleanField(default=False, help_text="Check the sheet and store nothing.")


class SheetIn(Input):
    sheet = SheetField(required=False)
    character = serializers.IntegerField(
        min_value=1,
        max_value=LARGEST_ID,
        required=False,
        help_text="One from your library, instead of a sheet.",
    )

    def validate(self, attrs: Json) -> Json:
        if ("sheet" in attrs) == ("character" in attrs):
            message = _("Send either a sheet, or the id of a character in your library.")
            raise serializers.ValidationError({"sheet": message}, "required")
        return attrs


class EntryIn(SheetIn):
    guest = Name(
        max_length=150,
        required=False,
        help_text="Organisers only: enter for this player, who has no account.",
    )


class EntryOut(Output):
    id = serializers.IntegerField()
    name = serializers.CharField()
    player = serializers.CharField(source="player_name")
    staff = serializers.BooleanField(
        source="on_staff", help_text="Its owner organises or audits this league."
    )
    entered_at = serializers.DateTimeField()
    withdrawn_at = serializers.DateTimeField(allow_null=True)


class OwnEntryOut(EntryOut):
    league = serializers.CharField(source="league.slug")


class AcknowledgementOut(Output):
    """A dry run has no receipt or salt."""

    id = serializers.IntegerField(source="entry.pk", allow_null=True)
    name = serializers.CharField(source="draft.name")
    stage = serializers.IntegerField(source="stage.number")
    receipt = serializers.CharField(source="submission.receipt", allow_null=True)
    salt = serializers.CharField(source="submission.salt", allow_null=True)
    sheet = serializers.DictField(source="draft.sheet")
    hints = RemarkOut(source="draft.hints", many=True)
    changes = RemarkOut(source="draft.changes", many=True)


class SubmissionOut(Output):
    id = serializers.IntegerField(source="entry_id")
    stage = serializers.IntegerField(source="stage.number")
    receipt = serializers.CharField()
    salt = serializers.CharField()
    sheet = serializers.DictField()
    text = serializers.CharField()
    submitted_at = serializers.DateTimeField()


class SkillUsageOut(Output):
    label = serializers.CharField()  # type: ignore[assignment]
    skill = serializers.CharField()
    firings = serializers.IntegerField()
    uses = serializers.IntegerField()
    unlocked_level = serializers.IntegerField()
    uses_needed = serializers.IntegerField(allow_null=True, help_text="For the next level.")


class UsageOut(Output):
    skills = SkillUsageOut(many=True)


class PlaceOut(Output):
    seed = serializers.IntegerField()
    entry = serializers.IntegerField(source="entry_id")
    name = serializers.CharField()
    sheet = serializers.DictField()
    receipt = serializers.CharField(source="submission.receipt")
    carried_over = serializers.BooleanField()


class AbsenceOut(Output):
    entry = serializers.IntegerField(source="entry_id")
    name = serializers.CharField(source="entry.name")
    reason = serializers.CharField()
