from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import Input, Output


class NotificationsIn(Input):
    enabled = serializers.BooleanField()
    language = enums.Language(required=False, help_text="The request's by default.")


class NotificationsOut(Output):
    enabled = serializers.BooleanField()
    language = enums.Language(allow_null=True)
    available = serializers.BooleanField(help_text="Whether this site sends e-mail.")
