import json
from typing import Any

from rest_framework import serializers

from api.serializers import enums
from api.serializers.base import Input, Output
from leagues.webhooks.models import Delivery


class WebhookIn(Input):
    url = serializers.CharField(max_length=2000)
    style = enums.WebhookStyle(required=False)  # type: ignore[assignment]
    language = enums.Language(required=False, help_text="Of Discord messages. The request's by default.")
    events = serializers.ListField(
        child=enums.WebhookEvent(), min_length=1, max_length=20, required=False, help_text="All, by default."
    )
    warning_minutes = serializers.IntegerField(
        min_value=1, max_value=14 * 24 * 60, required=False, help_text="How long before a deadline to warn."
    )
    active = serializers.BooleanField(required=False, help_text="While false, events are passed over.")


class WebhookOut(Output):
    id = serializers.IntegerField()
    url = serializers.CharField()
    set_by = serializers.CharField(source="set_by.username", allow_null=True, help_text="Who gave the URL.")
    style = enums.WebhookStyle()  # type: ignore[assignment]
    language = enums.Language()
    events = serializers.ListField(child=enums.WebhookEvent())
    warning_minutes = serializers.IntegerField()
    active = serializers.BooleanField()
    turned_off_for = enums.WebhookCause(
        allow_null=True, help_text="Why the service turned it off, if it did."
    )
    quiet_until = serializers.DateTimeField(
        allow_null=True, help_text="Its receiver asked for a pause until then."
    )
    created_at = serializers.DateTimeField()


class NewWebhookOut(WebhookOut):
    secret = serializers.CharField(help_text="Signs each delivery. Shown this once.")


class DeliveryOut(Output):
    id = serializers.CharField(source="message_id", help_text="Sent as the header webhook-id.")
    event = enums.DeliveryEvent()
    state = enums.DeliveryState()
    attempts = serializers.IntegerField()
    status = serializers.IntegerField(allow_null=True, help_text="The HTTP status of the last answer.")
    failure = enums.DeliveryFailure(allow_null=True, help_text="Of the last attempt.")
    created_at = serializers.DateTimeField()
    attempted_at = serializers.DateTimeField(allow_null=True)
    due_at = serializers.DateTimeField(allow_null=True, help_text="When it is next tried.")
    body = serializers.SerializerMethodField(help_text="As sent, in the webhook's style.")

    def get_body(self, delivery: Delivery) -> dict[str, Any]:
        return dict(json.loads(delivery.body))
