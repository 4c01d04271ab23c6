"""Stories and pictures, of library characters and of entries."""

from base64 import b64encode

from rest_framework import serializers

from api.serializers.base import LARGEST_ID, Input, Output
from leagues.characters.models import Profile


class StoryIn(Input):
    story = serializers.CharField(allow_blank=True, help_text="Plain text. Empty removes it.")


class PictureQuery(Input):
    v = serializers.IntegerField(
        min_value=1, max_value=LARGEST_ID, required=False, help_text="Changes whenever the picture does."
    )


class ProfileOut(Output):
    story = serializers.CharField()
    picture = serializers.CharField(source="picture_url", allow_null=True, help_text="Its path on this site.")


class ExportedProfileOut(Output):
    story = serializers.CharField()
    picture = serializers.SerializerMethodField(help_text="A WebP file, in base64.")

    def get_picture(self, profile: Profile) -> str | None:
        return b64encode(profile.picture.content).decode() if profile.picture else None
