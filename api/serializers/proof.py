from rest_framework import serializers

from api.serializers.base import Output


class HeadOut(Output):
    league = serializers.CharField()
    length = serializers.IntegerField(help_text="How many records of the trail it covers.")
    hash = serializers.CharField(help_text="Of the last of them.")
    public_key = serializers.CharField()
    signature = serializers.CharField()


class SigningKeyOut(Output):
    algorithm = serializers.CharField()
    public_key = serializers.CharField(help_text="32 bytes, in hex.")
