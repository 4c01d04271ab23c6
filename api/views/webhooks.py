"""A league's webhooks and their deliveries."""

from functools import cached_property

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.webhooks import DeliveryOut, NewWebhookOut, WebhookIn, WebhookOut
from api.views.base import Endpoint
from leagues.seasons.selectors.leagues import require_organiser
from leagues.webhooks.models import Webhook
from leagues.webhooks.selectors import deliveries_of, get_webhook, webhooks_of
from leagues.webhooks.services import add_webhook, change_webhook, delete_webhook, ping_webhook


class Webhooks(Endpoint):
    @extend_schema(operation_id="list_webhooks", responses=WebhookOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.page(webhooks_of(self.actor, self.league), WebhookOut)

    @extend_schema(operation_id="add_webhook", request=WebhookIn, responses={201: NewWebhookOut})
    def post(self, request: Request, slug: str) -> Response:
        require_organiser(self.actor, self.league)
        webhook = add_webhook(league=self.league, actor=self.actor, **self.body(WebhookIn))
        return Response(NewWebhookOut(webhook).data, 201)


class _WebhookEndpoint(Endpoint):
    @cached_property
    def webhook(self) -> Webhook:
        return get_webhook(self.actor, self.league, self.kwargs["webhook_id"])


class OneWebhook(_WebhookEndpoint):
    @extend_schema(operation_id="get_webhook", responses=WebhookOut)
    def get(self, request: Request, slug: str, webhook_id: int) -> Response:
        return Response(WebhookOut(self.webhook).data)

    @extend_schema(operation_id="change_webhook", request=WebhookIn, responses=WebhookOut)
    def patch(self, request: Request, slug: str, webhook_id: int) -> Response:
        webhook = change_webhook(webhook=self.webhook, actor=self.actor, **self.body(WebhookIn))
        return Response(WebhookOut(webhook).data)

    @extend_schema(operation_id="delete_webhook", responses={204: None})
    def delete(self, request: Request, slug: str, webhook_id: int) -> Response:
        delete_webhook(webhook=self.webhook, actor=self.actor)
        return Response(status=204)


class Ping(_WebhookEndpoint):
    @extend_schema(operation_id="ping_webhook", request=None, responses={202: DeliveryOut})
    def post(self, request: Request, slug: str, webhook_id: int) -> Response:
        self.no_body()
        return Response(DeliveryOut(ping_webhook(webhook=self.webhook, actor=self.actor)).data, 202)


class Deliveries(_WebhookEndpoint):
    @extend_schema(operation_id="list_deliveries", responses=DeliveryOut(many=True))
    def get(self, request: Request, slug: str, webhook_id: int) -> Response:
        """Newest first."""
        return self.page(deliveries_of(self.webhook), DeliveryOut)
