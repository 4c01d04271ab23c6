from datetime import datetime, timedelta

from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import OPTIONAL, Input, Name, Output, SheetField
from api.serializers.games import SheetOut
from api.serializers.profiles import ProfileOut
from leagues.players.models import Player
from leagues.seasons.times import read_end


class _Credentials(Input):
    username = serializers.CharField(max_length=150)
    password = serializers.CharField(max_length=256, trim_whitespace=False)


class SignUpIn(_Credentials):
    email = serializers.EmailField(
        max_length=254, required=False, allow_blank=True, help_text="It gets no news until it is confirmed."
    )
    invitation = serializers.CharField(
        max_length=100, required=False, help_text="Its code, on a site that takes players by invitation."
    )


class PlayerOut(Output):
    username = serializers.CharField()
    email = serializers.CharField()
    email_confirmed = serializers.SerializerMethodField()
    two_factor = serializers.SerializerMethodField()
    account = serializers.UUIDField(source="opaque_id", help_text="How trails name this player.")

    def get_email_confirmed(self, player: Player) -> bool:
        return bool(player.email and player.confirmed_email)

    def get_two_factor(self, player: Player) -> bool:
        return player.two_factor_since is not None


class TokenIn(_Credentials):
    code = serializers.CharField(
        max_length=30, required=False, help_text="With two-factor sign-in: the app's, or a recovery code."
    )
    name = Name(max_length=60, required=False, allow_blank=True)
    scopes = serializers.ListField(
        child=enums.TokenScope(),
        min_length=1,
        max_length=3,
        required=False,
        help_text="Left out, it has full reach.",
    )
    league = serializers.SlugField(max_length=60, required=False, help_text="It works in this league alone.")
    expires = serializers.CharField(
        max_length=60, **OPTIONAL, help_text="A time (UTC unless it has an offset), or a duration: '30 days'."
    )

    def validate_expires(self, text: str | None) -> datetime | timedelta | None:
        return read_end(text, "expires")


class TokenOut(Output):
    id = serializers.IntegerField()
    name = serializers.CharField()
    scopes = serializers.ListField(
        child=enums.TokenScope(), allow_null=True, help_text="Null for full reach."
    )
    league = serializers.CharField(source="league.slug", allow_null=True)
    created_at = serializers.DateTimeField()
    expires_at = serializers.DateTimeField(allow_null=True)
    last_used_at = serializers.DateTimeField(allow_null=True, help_text="To within ten minutes.")


class NewTokenOut(TokenOut):
    token = serializers.CharField(help_text="Shown this once.")


class CharacterIn(Input):
    sheet = SheetField()
    game = enums.Game(required=False, help_text="Left out, it stays as it is.")
    rules = serializers.DictField(required=False, help_text="House rules to check the sheet under.")
    story = serializers.CharField(required=False, allow_blank=True, help_text="Left out, it stays as it is.")


class CharacterOut(ProfileOut):
    id = serializers.IntegerField()
    name = serializers.CharField()
    game = enums.Game()
    rules = serializers.DictField(help_text="The house rules that it was built for.")
    sheet = SheetOut()
    updated_at = serializers.DateTimeField()
