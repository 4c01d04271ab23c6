from datetime import datetime, timedelta
from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import LARGEST_ID, OPTIONAL, Input, Output
from api.serializers.stages import ReasonIn
from leagues.moderation.models import Action, Notice
from leagues.moderation.notices import message_of
from leagues.moderation.selectors import leagues_left_without
from leagues.seasons.times import read_end


def _entry() -> Any:
    return serializers.IntegerField(min_value=1, max_value=LARGEST_ID, required=False)


class HandOnIn(ReasonIn):
    username = serializers.CharField(max_length=150, help_text="They are offered the role of organiser.")


class SuspensionIn(ReasonIn):
    until = serializers.CharField(
        max_length=60, **OPTIONAL, help_text="A time (UTC unless it has an offset), or a duration: '7 days'."
    )
    hide = serializers.BooleanField(required=False, help_text="Mask their username and all that they wrote.")

    def validate_until(self, text: str | None) -> datetime | timedelta | None:
        return read_end(text, "until")


class MaskIn(ReasonIn):
    text = serializers.CharField(
        max_length=10_000, required=False, help_text="A whole name, label, story, description or reason."
    )
    entry = _entry()
    part = enums.EntryPart(required=False, help_text="Of the `entry`, in place of a `text`.")


class ReportIn(ReasonIn):
    league = serializers.SlugField(max_length=60, required=False)
    entry = _entry()
    player = serializers.CharField(max_length=150, required=False, help_text="In place of a league.")


class ReportOut(Output):
    id = serializers.IntegerField()
    reason = serializers.CharField()
    made_by = serializers.CharField(source="made_by.username")
    made_at = serializers.DateTimeField()
    league = serializers.CharField(source="league.slug", allow_null=True)
    entry = serializers.IntegerField(source="entry_id", allow_null=True)
    player = serializers.CharField(source="player.username", allow_null=True)


class ModerationActionOut(Output):
    id = serializers.IntegerField()
    kind = enums.ModerationKind()
    reason = serializers.CharField()
    made_by = serializers.CharField(source="made_by.username", allow_null=True)
    made_at = serializers.DateTimeField()
    league = serializers.CharField(source="league.slug", allow_null=True)
    player = serializers.CharField(source="player.username", allow_null=True)
    until = serializers.DateTimeField(allow_null=True)
    stand_ins = serializers.SerializerMethodField(help_text="What people read in place of what it masks.")
    undone_at = serializers.DateTimeField(allow_null=True)
    undone_for = serializers.CharField(help_text="Empty if a suspension's time ran out.")

    def get_stand_ins(self, action: Action) -> list[str]:
        return sorted(mask.stand_in for mask in action.masks.all())


class SuspensionOut(ModerationActionOut):
    leagues_left_without = serializers.SerializerMethodField(help_text="They alone ran these. Hand them on.")

    @extend_schema_field(serializers.ListField(child=serializers.CharField()))
    def get_leagues_left_without(self, action: Any) -> list[str]:
        return [league.slug for league in leagues_left_without(action.player)]


class SignUpInvitationOut(ModerationActionOut):
    code = serializers.CharField(
        source="secret", help_text="Shown this once; one person can sign up with it."
    )


class NoticeOut(Output):
    id = serializers.IntegerField()
    kind = enums.ModerationKind(source="action.kind")
    undone = serializers.BooleanField(source="of_undoing")
    message = serializers.SerializerMethodField()
    at = serializers.DateTimeField(source="made_at")

    def get_message(self, notice: Notice) -> str:
        return message_of(notice)


class FlagQuery(Input):
    matchday = serializers.IntegerField(
        min_value=1, max_value=LARGEST_ID, required=False, help_text="The last that locked by default."
    )


class FlagOut(Output):
    code = serializers.CharField()
    message = serializers.CharField()
    entries = serializers.ListField(child=serializers.IntegerField())
    record = serializers.IntegerField(allow_null=True, help_text="Its number in the trail.")
