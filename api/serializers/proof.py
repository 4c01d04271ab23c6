from rest_framework import serializers

from api.serializers.base import Open, Output


class TrailHeadOut(Output):
    league = serializers.CharField()
    length = serializers.IntegerField(help_text="How many records of the trail it covers.")
    hash = serializers.CharField(help_text="Of the last of them.")
    public_key = serializers.CharField()
    signature = serializers.CharField()


class SigningKeyOut(Output):
    algorithm = serializers.CharField()
    public_key = serializers.CharField(help_text="32 bytes, in hex.")
    former_keys = serializers.ListField(
        child=serializers.CharField(), help_text="Those that it replaced, oldest first."
    )


class BundleOut(Open):
    """For `flipflop verify`. Its `format_version`, and not the API's, says what the other keys hold."""

    format = serializers.CharField()
    format_version = serializers.IntegerField()
    head = TrailHeadOut()
    signature = serializers.CharField()


class RepeatBundleOut(BundleOut):
    """For `flipflop verify`. Its `head` is that of the repeat's last record."""
