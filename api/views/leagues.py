"""Leagues, their people and their trails."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.filters import LeagueFilter, RecordFilter
from api.serializers.leagues import (
    CodeIn,
    InvitationIn,
    InvitationOut,
    LeagueChangeIn,
    LeagueCopyIn,
    LeagueDetailOut,
    LeagueIn,
    LeagueOut,
    NewInvitationOut,
    ReasonIn,
    StaffIn,
    StaffOut,
    TrailRecordOut,
)
from api.views.base import Endpoint
from leagues.players.selectors import get_player
from leagues.seasons.selectors.leagues import invitations_of, trail_of, visible_leagues
from leagues.seasons.services.leagues import cancel_league, change_league, copy_league, create_league
from leagues.seasons.services.people import accept_invitation, invite, revoke_invitation, set_role


class Leagues(Endpoint):
    filterset_class = LeagueFilter

    @extend_schema(operation_id="list_leagues", responses=LeagueOut(many=True))
    def get(self, request: Request) -> Response:
        """Public leagues and your private ones, newest first."""
        return self.page(visible_leagues(self.actor).prefetch_related("stages").order_by("-pk"), LeagueOut)

    @extend_schema(operation_id="create_league", request=LeagueIn, responses={201: LeagueDetailOut})
    def post(self, request: Request) -> Response:
        """You become its organiser. It is public, and its first stage opens, unless you say otherwise."""
        return Response(LeagueDetailOut(create_league(actor=self.actor, **self.body(LeagueIn))).data, 201)


class OneLeague(Endpoint):
    @extend_schema(operation_id="get_league", responses=LeagueDetailOut)
    def get(self, request: Request, slug: str) -> Response:
        return Response(LeagueDetailOut(self.league).data)

    @extend_schema(operation_id="change_league", request=LeagueChangeIn, responses=LeagueDetailOut)
    def patch(self, request: Request, slug: str) -> Response:
        """A locked stage keeps the rules that it had."""
        league = change_league(league=self.league, actor=self.actor, **self.body(LeagueChangeIn))
        return Response(LeagueDetailOut(league).data)


class Copy(Endpoint):
    @extend_schema(operation_id="copy_league", request=LeagueCopyIn, responses={201: LeagueDetailOut})
    def post(self, request: Request, slug: str) -> Response:
        """A new league with the same settings and stages, and no entries."""
        return Response(
            LeagueDetailOut(
                copy_league(league=self.league, actor=self.actor, **self.body(LeagueCopyIn))
            ).data,
            201,
        )


class Cancel(Endpoint):
    @extend_schema(operation_id="cancel_league", request=ReasonIn, responses=LeagueDetailOut)
    def post(self, request: Request, slug: str) -> Response:
        return Response(
            LeagueDetailOut(cancel_league(league=self.league, actor=self.actor, **self.body(ReasonIn))).data
        )


class Invitations(Endpoint):
    @extend_schema(operation_id="list_invitations", responses=InvitationOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.page(invitations_of(self.actor, self.league), InvitationOut)

    @extend_schema(operation_id="invite_player", request=InvitationIn, responses={201: NewInvitationOut})
    def post(self, request: Request, slug: str) -> Response:
        """Names a player; or with no `username` returns a `code` for one player, shown this once."""
        league, username = self.league, self.body(InvitationIn).get("username")
        invitation, code = invite(
            league=league, actor=self.actor, player=get_player(username) if username else None
        )
        return Response({**InvitationOut(invitation).data, "code": code}, 201)


class OneInvitation(Endpoint):
    @extend_schema(operation_id="revoke_invitation", responses={204: None})
    def delete(self, request: Request, slug: str, invitation_id: int) -> Response:
        """A player who has entered still sees the league."""
        revoke_invitation(league=self.league, actor=self.actor, invitation_id=invitation_id)
        return Response(status=204)


class AcceptInvitation(Endpoint):
    @extend_schema(operation_id="accept_invitation", request=CodeIn, responses=LeagueDetailOut)
    def post(self, request: Request) -> Response:
        return Response(LeagueDetailOut(accept_invitation(actor=self.actor, **self.body(CodeIn))).data)


class StaffList(Endpoint):
    @extend_schema(operation_id="list_staff", responses=StaffOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.page(self.league.staff.select_related("player"), StaffOut)

    @extend_schema(operation_id="appoint_staff", request=StaffIn, responses={201: StaffOut})
    def post(self, request: Request, slug: str) -> Response:
        league, body = self.league, self.body(StaffIn)
        player = get_player(body["username"])
        set_role(league=league, actor=self.actor, player=player, role=body["role"])
        return Response(StaffOut({"player": player, "role": body["role"]}).data, 201)


class StaffMember(Endpoint):
    @extend_schema(operation_id="dismiss_staff", responses={204: None})
    def delete(self, request: Request, slug: str, username: str) -> Response:
        """The last organiser cannot go."""
        set_role(league=self.league, actor=self.actor, player=get_player(username), role=None)
        return Response(status=204)


class Trail(Endpoint):
    filterset_class = RecordFilter

    @extend_schema(operation_id="list_trail", responses=TrailRecordOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Every change to the league, hash-chained, oldest first. It holds receipts, never sheets."""
        return self.page(trail_of(self.league).order_by("number"), TrailRecordOut)
