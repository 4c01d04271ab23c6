"""Reports, a site admin's actions and their log, an organiser's masks, and what a player is told."""

from collections.abc import Callable
from functools import cached_property
from typing import ClassVar

from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.request import Request
from rest_framework.response import Response

from api.filters import ActionFilter
from api.serializers.moderation import (
    HandOnIn,
    MaskIn,
    ModerationActionOut,
    NoticeOut,
    ReportIn,
    ReportOut,
    SignUpInvitationOut,
    SuspensionIn,
    SuspensionOut,
)
from api.serializers.stages import ReasonIn
from api.views.base import Endpoint
from leagues.moderation import services
from leagues.moderation.models import Action
from leagues.moderation.selectors import (
    actions_for,
    get_action,
    get_report,
    notices_to,
    open_reports,
    subject_of_report,
)
from leagues.players.models import Player
from leagues.players.selectors import get_player
from leagues.seasons.selectors.entries import get_entry


class _ForAdmins(Endpoint):
    def check_permissions(self, request: Request) -> None:
        """Before any lookup, so that nobody else learns which players there are."""
        super().check_permissions(request)
        self.actor.require_admin()

    @cached_property
    def player(self) -> Player:
        return get_player(self.kwargs["username"])


class _Act(_ForAdmins):
    """An action on the league or player in the path, which takes only a reason."""

    act: ClassVar[Callable[..., Action]]

    def post(self, request: Request, **path: str) -> Response:
        subject = {"league": self.league} if "slug" in path else {"player": self.player}
        action = type(self).act(**subject, actor=self.actor, **self.body(ReasonIn))
        return Response(ModerationActionOut(action).data)


def _view(operation: str, act: Callable[..., Action], description: str) -> type[_Act]:
    view: type[_Act] = type(operation, (_Act,), {"act": act, "__doc__": description})
    schema = extend_schema(operation_id=operation, request=ReasonIn, responses=ModerationActionOut)
    return extend_schema_view(post=schema)(view)


TakeDown = _view("take_league_down", services.take_down, "Only admins see it, and its staff the reason.")
Restore = _view("restore_league", services.restore, "A stage whose deadline has passed meanwhile is held.")
Feature = _view("feature_league", services.feature, "It comes first on the front page.")
ApproveLeague = _view("approve_league", services.approve_league, "It is listed without waiting for entrants.")
Reinstate = _view("reinstate_player", services.reinstate, "Ends a suspension, and takes its masks off.")
MaskUsername = _view("mask_username", services.mask_username, "They still sign in with it.")
ApprovePlayer = _view("approve_player", services.approve_player, "They may found leagues, listed at once.")


class HandOn(_ForAdmins):
    @extend_schema(operation_id="hand_league_on", request=HandOnIn, responses=ModerationActionOut)
    def post(self, request: Request, slug: str) -> Response:
        body = self.body(HandOnIn)
        player = get_player(body.pop("username"))
        action = services.hand_on(league=self.league, actor=self.actor, player=player, **body)
        return Response(ModerationActionOut(action).data)


class Suspend(_ForAdmins):
    @extend_schema(operation_id="suspend_player", request=SuspensionIn, responses=SuspensionOut)
    def post(self, request: Request, username: str) -> Response:
        """Their sessions and tokens stop, and their entries sit out whatever has not locked."""
        action = services.suspend(player=self.player, actor=self.actor, **self.body(SuspensionIn))
        return Response(SuspensionOut(action).data)


class Invitations(_ForAdmins):
    @extend_schema(operation_id="invite_to_sign_up", request=ReasonIn, responses={201: SignUpInvitationOut})
    def post(self, request: Request) -> Response:
        action, secret = services.invite(actor=self.actor, **self.body(ReasonIn))
        vars(action)["secret"] = secret
        return Response(SignUpInvitationOut(action).data, 201)


class Actions(_ForAdmins):
    filterset_class = ActionFilter

    @extend_schema(operation_id="list_moderation_actions", responses=ModerationActionOut(many=True))
    def get(self, request: Request) -> Response:
        """Newest first."""
        return self.page(actions_for(self.actor), ModerationActionOut)


class Undo(_ForAdmins):
    @extend_schema(operation_id="undo_moderation_action", request=ReasonIn, responses=ModerationActionOut)
    def post(self, request: Request, action_id: int) -> Response:
        action = get_action(self.actor, action_id)
        action = services.undo(action=action, actor=self.actor, **self.body(ReasonIn))
        return Response(ModerationActionOut(action).data)


class Reports(Endpoint):
    limits = {"POST": "report"}

    @extend_schema(operation_id="list_reports", responses=ReportOut(many=True))
    def get(self, request: Request) -> Response:
        """Those that are open, oldest first."""
        return self.page(open_reports(self.actor), ReportOut)

    @extend_schema(operation_id="make_report", request=ReportIn, responses={201: ReportOut})
    def post(self, request: Request) -> Response:
        """Of a league, one of its entries, or a player. Only admins read it."""
        body = self.body(ReportIn)
        reason = body.pop("reason")
        report = services.report(actor=self.actor, reason=reason, **subject_of_report(self.actor, **body))
        return Response(ReportOut(report).data, 201)


class Dismiss(_ForAdmins):
    @extend_schema(operation_id="dismiss_report", request=ReasonIn, responses=ModerationActionOut)
    def post(self, request: Request, report_id: int) -> Response:
        report = get_report(self.actor, report_id)
        action = services.dismiss(report=report, actor=self.actor, **self.body(ReasonIn))
        return Response(ModerationActionOut(action).data)


class Masks(Endpoint):
    @extend_schema(operation_id="list_masks", responses=ModerationActionOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.page(actions_for(self.actor, self.league), ModerationActionOut)

    @extend_schema(operation_id="put_on_mask", request=MaskIn, responses={201: ModerationActionOut})
    def post(self, request: Request, slug: str) -> Response:
        """People read a stand-in from now on. The bundle keeps the original, so that proofs hold."""
        body = self.body(MaskIn)
        if "entry" in body:
            body["entry"] = get_entry(self.league, body["entry"])
        action = services.mask(league=self.league, actor=self.actor, **body)
        return Response(ModerationActionOut(action).data, 201)


class Unmask(Endpoint):
    @extend_schema(operation_id="take_off_mask", request=ReasonIn, responses=ModerationActionOut)
    def post(self, request: Request, slug: str, action_id: int) -> Response:
        action = get_action(self.actor, action_id, self.league)
        action = services.undo(action=action, actor=self.actor, **self.body(ReasonIn))
        return Response(ModerationActionOut(action).data)


class MyNotices(Endpoint):
    @extend_schema(operation_id="list_notices", responses=NoticeOut(many=True))
    def get(self, request: Request) -> Response:
        """What moderators have done that concerns you, in the last 30 days, newest first."""
        return self.page(notices_to(self.actor), NoticeOut)
