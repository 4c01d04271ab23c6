from typing import Any

from django.utils.translation import gettext_lazy
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import OPTIONAL, Input, Name, Output, RemarkOut, Settings
from api.serializers.stages import StageIn, StageOut
from engine.game import Json
from leagues.audit.models import Record
from leagues.seasons.models import League
from leagues.seasons.selectors.doubts import warnings_for
from leagues.seasons.selectors.notices import notices
from leagues.seasons.services.limits import MOST_ENTRIES, MOST_STAGES


class _Settings(Settings):
    advice = {
        "stages": gettext_lazy("Change a stage at its own route, stages/{n}/."),
        **dict.fromkeys(["slug", "game"], gettext_lazy("This is fixed when a league is founded.")),
        **dict.fromkeys(["deadline", "format"], gettext_lazy("This is a setting of each stage.")),
        "budget": gettext_lazy("Put the budget under 'rules', or under a stage."),
    }

    name = Name(max_length=120)
    description = serializers.CharField(max_length=5000, required=False, allow_blank=True)
    rules = serializers.DictField(required=False, help_text="House rules.")
    levels = enums.Levels(required=False)
    use = enums.SkillUse(required=False, help_text="What counts as one use of a skill.")
    between_stages = enums.BetweenStages(required=False)
    time_zone = serializers.CharField(max_length=60, required=False)
    visibility = enums.Visibility(required=False)
    entry_open = serializers.BooleanField(required=False)
    entries_per_player = serializers.IntegerField(min_value=1, max_value=100, required=False)
    capacity = serializers.IntegerField(min_value=2, max_value=MOST_ENTRIES, **OPTIONAL)
    approval = serializers.BooleanField(required=False, help_text="An organiser must approve each entry.")
    counter_search = serializers.BooleanField(required=False, help_text="The lab may counter its sheets.")
    overall = enums.OverallMethod(required=False)


class LeagueChangeIn(_Settings):
    reason = serializers.CharField(max_length=2000, required=False, help_text="Why, for the trail.")


class LeagueCopyIn(_Settings):
    """Any setting given here replaces the original's."""

    slug = serializers.SlugField(max_length=60)
    name = Name(max_length=120, required=False)


class ReasonIn(Settings):
    reason = serializers.CharField(max_length=2000, help_text="It is as public as the league.")


class LeagueIn(_Settings):
    slug = serializers.SlugField(max_length=60)
    game = enums.Game(required=False)
    stages = serializers.ListField(child=StageIn(), min_length=1, max_length=MOST_STAGES)


class ChampionOut(Output):
    entry = serializers.IntegerField(source="id")
    name = serializers.CharField()


class LeagueOut(Output):
    slug = serializers.CharField()
    name = serializers.CharField()
    description = serializers.CharField()
    game = enums.Game()
    rules = serializers.DictField(help_text="House rules: only what differs from the game's own.")
    levels = enums.Levels()
    use = enums.SkillUse()
    between_stages = enums.BetweenStages()
    time_zone = serializers.CharField()
    visibility = enums.Visibility()
    entry_open = serializers.BooleanField()
    entries_per_player = serializers.IntegerField()
    capacity = serializers.IntegerField(allow_null=True)
    approval = serializers.BooleanField()
    counter_search = serializers.BooleanField()
    overall = enums.OverallMethod(source="overall_method")
    champions = ChampionOut(many=True, help_text="Empty until the last stage finishes; several in a tie.")
    cancelled_at = serializers.DateTimeField(allow_null=True)
    stages = StageOut(many=True)


class LeagueDetailOut(LeagueOut):
    notices = serializers.SerializerMethodField(help_text="Warnings about your own sheets come first.")

    @extend_schema_field(RemarkOut(many=True))
    def get_notices(self, league: League) -> Any:
        reader = self.context["actor"].player if "actor" in self.context else None
        own = [warning.remark for warning in warnings_for(reader, league)] if reader else []
        return RemarkOut([*own, *notices(league)], many=True).data


class StaffIn(Input):
    username = serializers.CharField(max_length=150)
    role = enums.StaffRole()


class StaffOut(Output):
    username = serializers.CharField(source="player.username")
    role = enums.StaffRole()


class InvitationIn(Input):
    username = serializers.CharField(max_length=150, required=False, help_text="Leave it out to get a code.")


class InvitationOut(Output):
    id = serializers.IntegerField()
    username = serializers.CharField(source="player.username", allow_null=True)


class NewInvitationOut(InvitationOut):
    code = serializers.CharField(allow_null=True, help_text="Shown this once; one player can use it.")


class BarIn(ReasonIn):
    username = serializers.CharField(max_length=150)


class BarOut(Output):
    username = serializers.CharField(source="player.username")
    reason = serializers.CharField()


class CodeIn(Input):
    code = serializers.CharField(max_length=100)


class TrailRecordOut(Output):
    number = serializers.IntegerField()
    at = serializers.DateTimeField()
    actor = serializers.UUIDField(allow_null=True, help_text="A player's `account`; null for the server.")
    action = serializers.CharField()
    details = serializers.DictField(help_text="Each action has keys of its own.")
    previous = serializers.CharField()
    hash = serializers.CharField()

    def to_representation(self, instance: Record) -> Json:
        return instance.content() | {"hash": instance.hash}
