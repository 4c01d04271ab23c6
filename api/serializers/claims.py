from rest_framework import serializers

from api.serializers.base import Input, Output


class GuestQuery(Input):
    entry = serializers.IntegerField(
        required=False, help_text="Any entry of one guest. Leave it out for all."
    )


class ClaimLinksIn(GuestQuery):
    renew = serializers.BooleanField(default=False, help_text="Replace links that exist, which stop working.")


class ClaimLinkOut(Output):
    entry = serializers.IntegerField(source="entry_id", help_text="The guest's first entry.")
    player = serializers.CharField(source="entry.guest")


class NewClaimLinkOut(Output):
    entry = serializers.IntegerField(help_text="The guest's first entry.")
    player = serializers.CharField()
    characters = serializers.ListField(child=serializers.CharField())
    code = serializers.CharField(help_text="Shown this once.")
    link = serializers.CharField()


class NewClaimLinksOut(Output):
    links = NewClaimLinkOut(many=True)


class ClaimOut(Output):
    league = serializers.CharField()
    entries = serializers.ListField(child=serializers.IntegerField())
