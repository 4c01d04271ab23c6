"""Passwords, the e-mail address, export and deletion."""

from django.contrib.auth import update_session_auth_hash
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.accounts import (
    AccountExportOut,
    EmailChangeIn,
    PasswordChangeIn,
    PasswordIn,
    PasswordResetIn,
    PasswordResetOut,
    ResetLinkIn,
    ResetLinkOut,
)
from api.serializers.players import PlayerOut
from api.views.base import Endpoint
from leagues.accounts.deletion import delete_account
from leagues.accounts.export import export_account
from leagues.accounts.resets import ask_for_reset, reset_password
from leagues.players.credentials import change_email, change_password


class MyPassword(Endpoint):
    limits = {"POST": "password_check"}

    @extend_schema(operation_id="change_password", request=PasswordChangeIn, responses={204: None})
    def post(self, request: Request) -> Response:
        """Ends every session and token but the one that asks."""
        player = change_password(actor=self.actor, **self.body(PasswordChangeIn))
        if self.actor.token is None:
            update_session_auth_hash(request, player)
        return Response(status=204)


class MyEmail(Endpoint):
    limits = {"PUT": "password_check"}

    @extend_schema(operation_id="change_email", request=EmailChangeIn, responses=PlayerOut)
    def put(self, request: Request) -> Response:
        return Response(PlayerOut(change_email(actor=self.actor, **self.body(EmailChangeIn))).data)


class MyExport(Endpoint):
    limits = {"GET": "export"}

    @extend_schema(operation_id="export_account", responses=AccountExportOut)
    def get(self, request: Request) -> Response:
        """Everything held about you, your sealed sheets included."""
        headers = {"Content-Disposition": 'attachment; filename="flipflop-account.json"'}
        export = AccountExportOut(export_account(self.actor), context={"actor": self.actor})
        return Response(export.data, headers=headers)


class DeleteMe(Endpoint):
    limits = {"POST": "password_check"}

    @extend_schema(operation_id="delete_account", request=PasswordIn, responses={204: None})
    def post(self, request: Request) -> Response:
        """Cannot be undone. Past results stay, under the characters' names alone."""
        delete_account(actor=self.actor, **self.body(PasswordIn))
        return Response(status=204)


class PasswordResets(Endpoint):
    limits = {"POST": "password_reset"}
    authentication_classes = []
    strangers_may_write = True

    @extend_schema(operation_id="ask_for_reset", request=ResetLinkIn, responses={202: ResetLinkOut})
    def post(self, request: Request) -> Response:
        """The answer is the same whether or not an account has the address."""
        ask_for_reset(site=request.build_absolute_uri("/"), **self.body(ResetLinkIn))
        return Response({"detail": _("If an account has that address, a link is on its way to it.")}, 202)


class CompleteReset(Endpoint):
    limits = {"POST": "password_reset"}
    authentication_classes = []
    strangers_may_write = True

    @extend_schema(operation_id="reset_password", request=PasswordResetIn, responses=PasswordResetOut)
    def post(self, request: Request) -> Response:
        """Ends every session and token."""
        return Response(PasswordResetOut(reset_password(**self.body(PasswordResetIn))).data)
