from typing import Any

from django.utils.translation import gettext_lazy
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from api.serializers.base import OPTIONAL, Choice, Input, Name, Output, RemarkOut, Settings
from api.serializers.stages import StageIn, StageOut
from engine.game import BetweenStages, Json, Levels, Use
from engine.games import GAMES
from engine.stages import Method
from leagues.audit.models import Record
from leagues.seasons.models import League, Staff
from leagues.seasons.selectors.notices import notices
from leagues.seasons.services.limits import MOST_ENTRIES, MOST_STAGES


class _Settings(Settings):
    advice = {"stages": gettext_lazy("Change a stage at its own route, stages/{n}/.")}

    name = Name(max_length=120)
    description = serializers.CharField(max_length=5000, required=False, allow_blank=True)
    rules = serializers.DictField(required=False, help_text="House rules.")
    levels = Choice(list(map(str, Levels)), required=False)
    use = Choice(list(map(str, Use)), required=False, help_text="What counts as one use of a skill.")
    between_stages = Choice(list(map(str, BetweenStages)), required=False)
    time_zone = serializers.CharField(max_length=60, required=False)
    visibility = Choice(League.Visibility.values, required=False)
    entry_open = serializers.BooleanField(required=False)
    entries_per_player = serializers.IntegerField(min_value=1, max_value=100, required=False)
    capacity = serializers.IntegerField(min_value=2, max_value=MOST_ENTRIES, **OPTIONAL)
    approval = serializers.BooleanField(required=False, help_text="An organiser must approve each entry.")
    counter_search = serializers.BooleanField(required=False, help_text="The lab may counter its sheets.")
    overall = Choice(list(map(str, Method)), required=False)


class LeagueSettingsIn(_Settings):
    reason = serializers.CharField(max_length=2000, required=False, help_text="Why, for the trail.")


class CopyIn(_Settings):
    """Any setting given here replaces the original's."""

    slug = serializers.SlugField(max_length=60)
    name = Name(max_length=120, required=False)


class ReasonIn(Settings):
    reason = serializers.CharField(max_length=2000, help_text="It is as public as the league.")


class LeagueIn(_Settings):
    slug = serializers.SlugField(max_length=60)
    game = Choice(list(GAMES), required=False)
    stages = serializers.ListField(child=StageIn(), min_length=1, max_length=MOST_STAGES)


class ChampionOut(Output):
    entry = serializers.IntegerField(source="id")
    name = serializers.CharField()


class LeagueOut(Output):
    slug = serializers.CharField()
    name = serializers.CharField()
    description = serializers.CharField()
    game = serializers.CharField()
    rules = serializers.DictField()
    levels = serializers.CharField()
    use = serializers.CharField()
    between_stages = serializers.CharField()
    time_zone = serializers.CharField()
    visibility = serializers.CharField()
    entry_open = serializers.BooleanField()
    entries_per_player = serializers.IntegerField()
    capacity = serializers.IntegerField(allow_null=True)
    approval = serializers.BooleanField()
    counter_search = serializers.BooleanField()
    overall = serializers.CharField(source="overall_method")
    champions = ChampionOut(many=True, help_text="None until the last stage finishes; several in a tie.")
    cancelled_at = serializers.DateTimeField(allow_null=True)
    stages = StageOut(many=True)


class LeagueDetailOut(LeagueOut):
    notices = serializers.SerializerMethodField()

    @extend_schema_field(RemarkOut(many=True))
    def get_notices(self, league: League) -> Any:
        return RemarkOut(notices(league), many=True).data


class StaffIn(Input):
    username = serializers.CharField(max_length=150)
    role = Choice(Staff.Role.values)


class StaffOut(Output):
    username = serializers.CharField(source="player.username")
    role = serializers.CharField()


class InvitationIn(Input):
    username = serializers.CharField(max_length=150, required=False, help_text="Leave it out to get a code.")


class InvitationOut(Output):
    id = serializers.IntegerField()
    username = serializers.CharField(source="player.username", allow_null=True)


class NewInvitationOut(InvitationOut):
    code = serializers.CharField(allow_null=True, help_text="Shown this once; one player can use it.")


class CodeIn(Input):
    code = serializers.CharField(max_length=100)


class RecordOut(Output):
    number = serializers.IntegerField()
    at = serializers.DateTimeField()
    actor = serializers.UUIDField(allow_null=True)
    action = serializers.CharField()
    details = serializers.DictField()
    previous = serializers.CharField()
    hash = serializers.CharField()

    def to_representation(self, instance: Record) -> Json:
        return instance.content() | {"hash": instance.hash}
