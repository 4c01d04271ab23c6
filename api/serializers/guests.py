from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import DryRunQuery, Input, Output


class RosterQuery(DryRunQuery):
    same_player = serializers.CharField(
        default="", help_text="Shared names that are each one person's, one to a line. `*` is every other."
    )
    different_players = serializers.CharField(
        default="", help_text="Shared names of which each new row is another person's, in the same form."
    )


class RosterRowOut(Output):
    row = serializers.IntegerField(source="row.number", help_text="As the spreadsheet numbers it.")
    player = serializers.CharField(source="row.player")
    name = serializers.CharField()
    action = enums.RosterAction()
    note = serializers.CharField()
    entry = serializers.IntegerField(source="entry.pk", allow_null=True)
    receipt = serializers.CharField(allow_null=True)


class RosterReportOut(Output):
    saved = serializers.BooleanField()
    stage = serializers.IntegerField(source="stage.number")
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="Rows, by action.")
    rows = RosterRowOut(source="outcomes", many=True)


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
