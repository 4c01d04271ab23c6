from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import Input, Output, RemarkOut
from api.serializers.games import SheetOut
from api.serializers.lab import ExportedLabJobOut
from api.serializers.moderation import NoticeOut
from api.serializers.news import ExportedEventOut
from api.serializers.players import CharacterOut, PlayerOut, TokenOut
from api.serializers.profiles import ExportedProfileOut
from engine.text.remarks import Remark
from leagues.seasons.models import Absence
from leagues.seasons.selectors.entries import sealed_problems


def _password(help_text: str, **more: Any) -> Any:
    return serializers.CharField(max_length=256, trim_whitespace=False, help_text=help_text, **more)


class PasswordIn(Input):
    password = _password(
        "The present one. An account with none needs a fresh session instead.", required=False
    )


class PasswordChangeIn(PasswordIn):
    new_password = _password("At least 8 characters, and not a common one.")


class EmailChangeIn(PasswordIn):
    email = serializers.EmailField(max_length=254, allow_blank=True, help_text="Empty removes it.")


class ResetLinkIn(Input):
    email = serializers.EmailField(max_length=254)


class ResetLinkOut(Output):
    detail = serializers.CharField()


class KeyIn(Input):
    key = serializers.CharField(max_length=200, help_text="The last part of the link's path.")


class PasswordResetIn(KeyIn):
    new_password = _password("At least 8 characters, and not a common one.")


class PasswordResetOut(Output):
    username = serializers.CharField()


class ExportedPlayerOut(PlayerOut):
    joined_at = serializers.DateTimeField(source="date_joined")
    last_signed_in_at = serializers.DateTimeField(source="last_login", allow_null=True)
    admin = serializers.BooleanField(source="is_superuser")
    page_hidden = serializers.BooleanField()
    match_quota = serializers.IntegerField(allow_null=True)
    notified_since = serializers.DateTimeField(source="subscription.since", allow_null=True)
    notified_in = enums.Language(source="subscription.language", allow_null=True)


class ExportedReceiptOut(Output):
    stage = serializers.IntegerField(source="stage.number")
    receipt = serializers.CharField()
    submitted_at = serializers.DateTimeField()


class _ExportedReceipt(ExportedReceiptOut):
    token_name = serializers.CharField()


class ExportedSubmissionOut(_ExportedReceipt):
    salt = serializers.CharField()
    sheet = SheetOut()
    text = serializers.CharField()


class ExportedGuestReceiptOut(_ExportedReceipt):
    stage = serializers.IntegerField(source="stage__number")
    league = serializers.CharField(source="stage__league__slug")
    entry = serializers.IntegerField()


class ExportedPlaceOut(Output):
    stage = serializers.IntegerField(source="stage.number")
    name = serializers.CharField()
    sheet = SheetOut()
    rank = serializers.IntegerField(source="standing.stage_row.rank", allow_null=True)


class ExportedAbsenceOut(Output):
    stage = serializers.IntegerField(source="stage.number")
    matchday = serializers.IntegerField()
    reason = enums.AbsenceReason()
    problems = serializers.SerializerMethodField()

    @extend_schema_field(RemarkOut(many=True))
    def get_problems(self, absence: Absence) -> Any:
        problems = sealed_problems(self.context["actor"], absence)
        return RemarkOut([Remark(**each) for each in problems], many=True).data


class ExportedCharacterOut(ExportedProfileOut, CharacterOut):  # type: ignore[misc]
    pass


class ExportedEntryOut(ExportedProfileOut):
    league = serializers.CharField(source="league.slug")
    id = serializers.IntegerField()
    name = serializers.CharField()
    status = enums.EntryStatus()
    rejected_for = serializers.CharField()
    entered_at = serializers.DateTimeField()
    withdrawn_at = serializers.DateTimeField(allow_null=True)
    submissions = ExportedSubmissionOut(source="readable", many=True)
    sealed_submissions = ExportedReceiptOut(
        source="sealed", many=True, help_text="Sent by an organiser before your claim, and never revealed."
    )
    played = ExportedPlaceOut(source="places", many=True)
    absences = ExportedAbsenceOut(many=True)


class ExportedLeagueOut(Output):
    league = serializers.CharField(source="slug")
    created_at = serializers.DateTimeField()


class ExportedInvitationOut(Output):
    league = serializers.CharField(source="league.slug")


class ExportedRoleOut(ExportedInvitationOut):
    role = enums.StaffRole()


class ExportedBarOut(ExportedInvitationOut):
    reason = serializers.CharField()


class ExportedFarewellOut(Output):
    league = serializers.CharField(help_text="Its name.")
    name = serializers.CharField()
    text = serializers.CharField(help_text="The last sheet that you sent.")
    at = serializers.DateTimeField()


class ExportedRulingOut(Output):
    league = serializers.CharField(source="stage.league.slug")
    stage = serializers.IntegerField(source="stage.number")
    number = serializers.IntegerField()
    kind = enums.RulingKind()
    reason = serializers.CharField()
    made_at = serializers.DateTimeField()


class ExportedActionOut(Output):
    league = serializers.CharField(source="trail__league__slug")
    number = serializers.IntegerField(help_text="Its number in that league's trail.")
    at = serializers.DateTimeField()
    action = serializers.CharField()


class ExportedProviderOut(Output):
    provider = serializers.CharField()
    linked_at = serializers.DateTimeField(source="date_joined")
    profile = serializers.DictField(source="extra_data", help_text="What the provider told this site.")


class ExportedReportOut(Output):
    reason = serializers.CharField()
    made_at = serializers.DateTimeField()


class AccountExportOut(Output):
    player = ExportedPlayerOut()
    tokens = TokenOut(many=True)
    providers = ExportedProviderOut(many=True)
    characters = ExportedCharacterOut(many=True)
    entries = ExportedEntryOut(many=True)
    sent_for_guests = ExportedGuestReceiptOut(many=True, help_text="Receipts only: the sheets are theirs.")
    founded = ExportedLeagueOut(many=True)
    roles = ExportedRoleOut(many=True)
    offers = ExportedRoleOut(many=True)
    events = ExportedEventOut(source="player.events", many=True)
    reports = ExportedReportOut(source="player.reports", many=True)
    notices = NoticeOut(source="player.notices", many=True)
    invitations = ExportedInvitationOut(many=True)
    bars = ExportedBarOut(many=True, help_text="From leagues that you had entered.")
    deleted_leagues = ExportedFarewellOut(many=True)
    rulings = ExportedRulingOut(many=True)
    lab_jobs = ExportedLabJobOut(many=True)
    actions = ExportedActionOut(many=True)


class NotificationsIn(Input):
    enabled = serializers.BooleanField()
    language = enums.Language(required=False, help_text="The request's by default.")


class NotificationsOut(Output):
    enabled = serializers.BooleanField()
    language = enums.Language(allow_null=True)
    available = serializers.BooleanField(help_text="Whether this site sends e-mail.")
