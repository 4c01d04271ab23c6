import json
from typing import Any

from rest_framework import serializers

from api.serializers.base import Choice, Input, Output
from leagues.webhooks.models import Delivery, Event, Webhook


class WebhookIn(Input):
    url = serializers.CharField(max_length=2000)
    style = Choice(Webhook.Style.values, required=False)  # type: ignore[assignment]
    events = serializers.ListField(
        child=Choice(Event.values), min_length=1, max_length=20, required=False, help_text="All, by default."
    )
    warning_minutes = serializers.IntegerField(
        min_value=1, max_value=14 * 24 * 60, required=False, help_text="How long before a deadline to warn."
    )
    active = serializers.BooleanField(required=False, help_text="While false, events are passed over.")


class WebhookOut(Output):
    id = serializers.IntegerField()
    url = serializers.CharField()
    set_by = serializers.CharField(source="set_by.username", allow_null=True, help_text="Who gave the URL.")
    style = serializers.CharField()  # type: ignore[assignment]
    events = serializers.ListField(child=serializers.CharField())
    warning_minutes = serializers.IntegerField()
    active = serializers.BooleanField()
    created_at = serializers.DateTimeField()


class NewWebhookOut(WebhookOut):
    secret = serializers.CharField(help_text="Signs each delivery. Shown this once.")


class DeliveryOut(Output):
    id = serializers.CharField(source="message_id", help_text="Sent as the header webhook-id.")
    event = serializers.CharField()
    state = serializers.CharField(help_text="waiting, delivered, failed or dropped.")
    attempts = serializers.IntegerField()
    status = serializers.IntegerField(allow_null=True, help_text="The HTTP status of the last answer.")
    fault = serializers.CharField(help_text="Why the last attempt failed, if it did.")
    created_at = serializers.DateTimeField()
    attempted_at = serializers.DateTimeField(allow_null=True)
    due_at = serializers.DateTimeField(allow_null=True, help_text="When it is next tried.")
    body = serializers.SerializerMethodField()

    def get_body(self, delivery: Delivery) -> dict[str, Any]:
        return dict(json.loads(delivery.body))
