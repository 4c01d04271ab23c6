from typing import Any

from django.utils.translation import gettext_lazy
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import Input, Name, Output, RemarkOut, Settings
from api.serializers.settings import input_fields, output_fields
from api.serializers.stages import ReasonIn, StageIn, StageOut
from engine.values import Json
from leagues.audit.models import Record
from leagues.seasons.models import League
from leagues.seasons.selectors.doubts import warnings_for
from leagues.seasons.selectors.leagues import shown_details
from leagues.seasons.selectors.notices import notices
from leagues.seasons.services.eligibility import MOST_STAGES
from leagues.seasons.settings import LEAGUE_SETTINGS


class _Settings(Settings):
    advice = {
        "stages": gettext_lazy("Add a stage at stages/, and change or remove one at stages/{n}/."),
        **dict.fromkeys(["slug", "game"], gettext_lazy("This is fixed when a league is founded.")),
        **dict.fromkeys(["deadline", "format"], gettext_lazy("This is a setting of each stage.")),
        "budget": gettext_lazy("Put the budget under 'rules', or under a stage."),
    }

    def settings_fields(self) -> Json:
        return input_fields(LEAGUE_SETTINGS)


class LeagueChangeIn(_Settings):
    reason = serializers.CharField(max_length=2000, required=False, help_text="Why, for the trail.")


class LeagueCopyIn(_Settings):
    """Any setting given here replaces the original's."""

    slug = serializers.SlugField(max_length=60)
    name = Name(max_length=120, required=False)
    invite_players = serializers.BooleanField(
        required=False, help_text="Ask its players back. True by default."
    )
    keep_webhooks = serializers.BooleanField(
        required=False, help_text="With their secrets. False by default."
    )


class LeagueIn(_Settings):
    slug = serializers.SlugField(max_length=60)
    game = enums.Game(required=False)
    stages = serializers.ListField(child=StageIn(), min_length=1, max_length=MOST_STAGES)


class ChampionOut(Output):
    entry = serializers.IntegerField(source="id")
    name = serializers.CharField()


class LeagueOut(Output):
    slug = serializers.CharField()
    game = enums.Game()
    champions = ChampionOut(many=True, help_text="Empty until the last stage finishes; several in a tie.")
    cancelled_at = serializers.DateTimeField(allow_null=True)
    featured = serializers.BooleanField()
    stages = StageOut(
        source="recent_stages", many=True, help_text="Of a hill, the first and the latest. stages/ lists all."
    )

    def get_fields(self) -> dict[str, Any]:
        own, settings = super().get_fields(), output_fields(LEAGUE_SETTINGS)
        settings["overall"].source = "overall_method"
        return {"slug": own["slug"]} | settings | own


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


class AppointmentOut(StaffOut):
    accepted = serializers.BooleanField(help_text="If not, it is an offer, which they answer at me/offers/.")


class OfferOut(StaffOut):
    id = serializers.IntegerField()
    league = serializers.CharField(source="league.slug")
    name = serializers.CharField(source="league.name", help_text="The league's.")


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
        """A record that holds a mask no longer fits its hash. The bundle's does."""
        details = shown_details(self.context["league"], instance)
        return instance.content() | {"details": details, "hash": instance.hash}
