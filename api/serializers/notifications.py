from django.conf import settings
from rest_framework import serializers

from api.serializers.base import Choice, Input, Output


class NotificationsIn(Input):
    enabled = serializers.BooleanField()
    language = Choice(
        [code for code, _name in settings.LANGUAGES], required=False, help_text="The request's by default."
    )


class NotificationsOut(Output):
    enabled = serializers.BooleanField()
    language = serializers.CharField(allow_null=True)
    available = serializers.BooleanField(help_text="Whether this site sends e-mail.")
