from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import LARGEST_ID, Input, Output
from engine.values import Json
from leagues.notifications.events import news_of
from leagues.notifications.models import Event


class ExportedEventOut(Output):
    id = serializers.IntegerField()
    kind = enums.EventKind()
    at = serializers.DateTimeField()
    read = serializers.BooleanField(source="is_read")


class EventOut(ExportedEventOut):
    league = serializers.CharField(source="league.slug", allow_null=True)
    stage = serializers.IntegerField(source="details.stage", allow_null=True)
    matchday = serializers.IntegerField(source="details.matchday", allow_null=True)
    subject = serializers.CharField(source="news.subject")
    lines = serializers.ListField(source="news.lines", child=serializers.CharField())
    path = serializers.CharField(source="news.path", help_text="The page to go on to.")

    def to_representation(self, instance: Event) -> Json:
        vars(instance)["news"] = news_of(instance)
        return super().to_representation(instance)


class ReadIn(Input):
    up_to = serializers.IntegerField(
        min_value=1, max_value=LARGEST_ID, required=False, help_text="An event's id. All by default."
    )


class FeedOut(Output):
    url = serializers.CharField(help_text="Shown this once. Whoever has it reads your deadlines.")


class FeedQuery(Input):
    key = serializers.CharField(max_length=100, required=False)
