from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import LARGEST_ID, Input, Output, PlayerName, RemarkOut, SheetField
from api.serializers.games import SheetOut
from api.serializers.profiles import ProfileOut
from api.serializers.proof import TrailHeadOut
from api.serializers.tables import DISQUALIFIED_IN
from engine.text.remarks import Remark
from engine.values import Json
from leagues.audit.selectors import signer
from leagues.seasons.models import Absence, Entry, Place, Submission
from leagues.seasons.selectors.entries import problems_now, sealed_problems
from leagues.seasons.services.submitting import Acknowledgement

_SAME_PLAYER = "If a guest has that name already: whether this is the same person."


class SheetIn(Input):
    advice = dict.fromkeys(
        ["name", "hp", "skills", "lines", "mechs"], gettext_lazy("Put the sheet under the key 'sheet'.")
    )

    sheet = SheetField(required=False)
    character = serializers.IntegerField(
        min_value=1,
        max_value=LARGEST_ID,
        required=False,
        help_text="One from your library, instead of a sheet. A new entry shows its story and picture.",
    )

    def validate(self, attrs: Json) -> Json:
        if ("sheet" in attrs) == ("character" in attrs):
            message = _("Send either a sheet, or the id of a character in your library.")
            raise serializers.ValidationError({"sheet": message}, "required")
        return attrs


class EntryIn(SheetIn):
    guest = PlayerName(
        max_length=150,
        required=False,
        help_text="Organisers only: enter for this player, who has no account.",
    )
    same_player = serializers.BooleanField(allow_null=True, default=None, help_text=_SAME_PLAYER)


class GuestNameIn(Input):
    guest = PlayerName(max_length=150, allow_blank=True, help_text="The right name.")
    only_this_entry = serializers.BooleanField(
        default=False, help_text="It is another person's than the guest's other entries."
    )
    same_player = serializers.BooleanField(allow_null=True, default=None, help_text=_SAME_PLAYER)


class EntryOut(ProfileOut):
    id = serializers.IntegerField()
    name = serializers.CharField()
    player = serializers.CharField(source="player_name")
    guest = serializers.BooleanField(source="is_guest", help_text="The player has no account.")
    guest_id = serializers.IntegerField(
        allow_null=True, help_text="Its guest's first entry. It tells two guests of one name apart."
    )
    staff = serializers.BooleanField(
        source="on_staff", help_text="Its owner organises or audits this league."
    )
    entered_at = serializers.DateTimeField()
    withdrawn_at = serializers.DateTimeField(allow_null=True)
    status = enums.EntryStatus()
    rejected_for = serializers.CharField(help_text="The organiser's reason, if it is rejected.")
    disqualified_in = serializers.IntegerField(allow_null=True, help_text=DISQUALIFIED_IN)
    disqualified_for = serializers.CharField(help_text="That ruling's reason.")


class _WithProblems(Output):
    problems = serializers.SerializerMethodField(help_text="Why the sheet would sit out under today's rules.")

    @extend_schema_field(RemarkOut(many=True))
    def get_problems(self, row: Entry | Submission) -> Any:
        entry = row if isinstance(row, Entry) else row.entry
        return RemarkOut(problems_now(self.context["actor"], entry), many=True).data


class OwnEntryOut(EntryOut, _WithProblems):
    league = serializers.CharField(source="league.slug")


class _WithHead(Output):
    """With these, a saved reply is all that `flipflop verify --receipt` needs."""

    league = serializers.CharField(source="stage.league.slug")
    head = serializers.SerializerMethodField(help_text="The trail's head at this receipt, signed.")

    @extend_schema_field(TrailHeadOut(allow_null=True))
    def get_head(self, row: Acknowledgement | Submission) -> Json | None:
        sent = row if isinstance(row, Submission) else row.submission
        if sent is None:
            return None
        return signer().head(league=row.stage.league.slug, length=sent.record_number, hash=sent.record_hash)


class AcknowledgementOut(_WithHead):
    """A dry run has no receipt, salt or head."""

    id = serializers.IntegerField(source="entry.pk", allow_null=True, help_text="The entry's.")
    name = serializers.CharField(source="draft.name")
    stage = serializers.IntegerField(source="stage.number")
    matchday = serializers.IntegerField(source="stage.matchday")
    status = enums.EntryStatus(source="entry.status", allow_null=True)
    receipt = serializers.CharField(source="submission.receipt", allow_null=True)
    salt = serializers.CharField(source="submission.salt", allow_null=True)
    sheet = SheetOut(source="draft.sheet")
    hints = RemarkOut(source="draft.hints", many=True)
    changes = RemarkOut(source="draft.changes", many=True)


class SealedSheetOut(_WithProblems, _WithHead):
    id = serializers.IntegerField(source="entry_id", help_text="The entry's.")
    stage = serializers.IntegerField(source="stage.number")
    matchday = serializers.IntegerField()
    receipt = serializers.CharField()
    salt = serializers.CharField()
    sheet = SheetOut()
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


class LineupPlaceOut(Output):
    id = serializers.IntegerField(help_text="For the lab's counter search, which takes its latest sheet.")
    matchday = serializers.IntegerField()
    seed = serializers.IntegerField()
    group = serializers.IntegerField()
    entry = serializers.IntegerField(source="entry_id")
    name = serializers.CharField()
    sheet = SheetOut(source="shown_sheet", help_text="As it plays, with any automatic levels.")
    receipt = serializers.CharField(source="submission.receipt")
    salt = serializers.CharField(source="submission.salt")
    submitted_sheet = serializers.SerializerMethodField(
        help_text="What the receipt covers, unless it is masked."
    )
    submitted_for = serializers.SerializerMethodField(help_text="The stage that the receipt names.")
    carried_over = serializers.BooleanField()
    withdrawn = serializers.BooleanField(source="entry.is_withdrawn", help_text="Since this stage locked.")

    @extend_schema_field(SheetOut)
    def get_submitted_sheet(self, place: Place) -> Any:
        stage = place.stage
        return SheetOut(stage.league.masks.sheet(stage.game, place.entry_id, place.submission.sheet)).data

    def get_submitted_for(self, place: Place) -> int:
        # Those are already fetched, unlike the submission's own.
        fetched = (each for each in place.stage.league.recent_stages if each.pk == place.submission.stage_id)
        return (next(fetched, None) or place.submission.stage).number


class AbsenceOut(Output):
    entry = serializers.IntegerField(source="entry_id")
    name = serializers.CharField(source="entry.name")
    matchday = serializers.IntegerField()
    reason = enums.AbsenceReason()
    message = serializers.CharField(source="get_reason_display")
    problems = serializers.SerializerMethodField(help_text="Only for those who can read its sheet.")

    @extend_schema_field(RemarkOut(many=True))
    def get_problems(self, absence: Absence) -> Any:
        return RemarkOut(
            [Remark(**each) for each in sealed_problems(self.context["actor"], absence)], many=True
        ).data


class ReadinessOut(Output):
    entry = serializers.IntegerField(source="entry.pk")
    name = serializers.CharField(source="entry.name")
    player = serializers.CharField(source="entry.player_name")
    status = enums.ReadinessStatus()
    reason = enums.AbsenceReason(allow_null=True)
