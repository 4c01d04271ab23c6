"""An account: signing up, tokens, passwords, mail, export and deletion."""

from functools import partial

from django.contrib.auth import update_session_auth_hash
from django.http import FileResponse
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.accounts import (
    AccountExportOut,
    EmailChangeIn,
    KeyIn,
    NotificationsIn,
    NotificationsOut,
    PasswordChangeIn,
    PasswordIn,
    PasswordResetIn,
    PasswordResetOut,
    ResetLinkIn,
    ResetLinkOut,
)
from api.serializers.players import (
    NewTokenOut,
    PlayerOut,
    SignUpIn,
    TokenIn,
    TokenOut,
)
from api.views.base import Endpoint
from api.views.files import spooled, write_in_rows
from leagues.accounts.deletion import delete_account
from leagues.accounts.export import export_account
from leagues.accounts.mailing import ask_for_reset
from leagues.accounts.resets import reset_password
from leagues.jobs.mail import can_mail
from leagues.notifications.selectors import subscription_of
from leagues.notifications.services import subscribe, unsubscribe
from leagues.players.actors import Actor
from leagues.players.addresses import ask_to_confirm, confirm_address
from leagues.players.credentials import change_email, change_password
from leagues.players.services import sign_up
from leagues.players.tokens import expiry_of, revoke_token, sign_in, store_token
from leagues.seasons.selectors.leagues import get_league


class Players(Endpoint):
    limits = {"POST": "sign_up"}
    authentication_classes = []
    strangers_may_write = True

    @extend_schema(operation_id="sign_up", request=SignUpIn, responses={201: PlayerOut})
    def post(self, request: Request) -> Response:
        return Response(PlayerOut(sign_up(**self.body(SignUpIn))).data, 201)


class Tokens(Endpoint):
    authentication_classes = []
    strangers_may_write = True

    @extend_schema(operation_id="issue_token", request=TokenIn, responses={201: NewTokenOut})
    def post(self, request: Request) -> Response:
        body = self.body(TokenIn)
        expiry_of(body.get("expires"))  # Before a code is used up.
        player = sign_in(**{key: body.pop(key) for key in ("username", "password", "code") if key in body})
        league = get_league(Actor(player), body.pop("league")) if "league" in body else None
        token, secret = store_token(player, league_id=league.pk if league else None, **body)
        return Response({**TokenOut(token).data, "token": secret}, 201)


class Me(Endpoint):
    @extend_schema(operation_id="get_me", responses=PlayerOut)
    def get(self, request: Request) -> Response:
        return Response(PlayerOut(self.actor.signed_in()).data)


class MyTokens(Endpoint):
    @extend_schema(operation_id="list_tokens", responses=TokenOut(many=True))
    def get(self, request: Request) -> Response:
        return self.page(self.actor.signed_in().tokens.select_related("league"), TokenOut)


class MyToken(Endpoint):
    @extend_schema(operation_id="revoke_token", responses={204: None})
    def delete(self, request: Request, token_id: int) -> Response:
        revoke_token(token_id=token_id, actor=self.actor)
        return Response(status=204)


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


class AskToConfirm(Endpoint):
    @extend_schema(operation_id="ask_to_confirm_email", request=None, responses={204: None})
    def post(self, request: Request) -> Response:
        """Mails another link. A new address is mailed one unasked."""
        self.no_body()
        ask_to_confirm(actor=self.actor)
        return Response(status=204)


class ConfirmEmail(Endpoint):
    limits = {"POST": "password_reset"}

    @extend_schema(operation_id="confirm_email", request=KeyIn, responses={204: None})
    def post(self, request: Request) -> Response:
        """Only the account whose address it is can use the key."""
        confirm_address(actor=self.actor, **self.body(KeyIn))
        return Response(status=204)


class MyExport(Endpoint):
    limits = {"GET": "export"}

    @extend_schema(operation_id="export_account", responses=AccountExportOut)
    def get(self, request: Request) -> FileResponse:
        """Everything held about you, your sealed sheets included."""
        export = AccountExportOut(export_account(self.actor), context={"actor": self.actor})
        name, kind = "flipflop-account.json", "application/json"
        return spooled(partial(write_in_rows, export), as_attachment=True, filename=name, content_type=kind)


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
        return Response(
            {"detail": _("If an account has confirmed that address, a link is on its way to it.")}, 202
        )


class CompleteReset(Endpoint):
    limits = {"POST": "password_reset"}
    authentication_classes = []
    strangers_may_write = True

    @extend_schema(operation_id="reset_password", request=PasswordResetIn, responses=PasswordResetOut)
    def post(self, request: Request) -> Response:
        """Ends every session and token."""
        return Response(PasswordResetOut(reset_password(**self.body(PasswordResetIn))).data)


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
