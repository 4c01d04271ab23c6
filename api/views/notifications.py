"""A player's wish for news by e-mail."""

from django.utils.translation import get_language
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.notifications import NotificationsIn, NotificationsOut
from api.views.base import Endpoint
from leagues.jobs.mail import can_mail
from leagues.notifications.selectors import subscription_of
from leagues.notifications.services import subscribe, unsubscribe


class MyNotifications(Endpoint):
    @extend_schema(operation_id="get_notifications", responses=NotificationsOut)
    def get(self, request: Request) -> Response:
        found = subscription_of(self.actor)
        shown = {"enabled": bool(found), "language": found and found.language, "available": can_mail()}
        return Response(NotificationsOut(shown).data)

    @extend_schema(operation_id="set_notifications", request=NotificationsIn, responses=NotificationsOut)
    def put(self, request: Request) -> Response:
        """E-mail when a stage of yours opens or finishes, from now on."""
        body = self.body(NotificationsIn)
        if body["enabled"]:
            language = body.get("language") or get_language()
            subscribe(actor=self.actor, language=language, site=request.build_absolute_uri("/"))
        else:
            unsubscribe(actor=self.actor)
        return self.get(request)
