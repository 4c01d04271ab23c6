"""A league's staff, invitations and barred players."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.leagues import (
    AppointmentOut,
    BarIn,
    BarOut,
    CodeIn,
    InvitationIn,
    InvitationOut,
    LeagueDetailOut,
    NewInvitationOut,
    OfferOut,
    StaffIn,
    StaffOut,
)
from api.views.base import Endpoint
from leagues.players.selectors import get_player
from leagues.seasons.selectors.agenda import offers_to
from leagues.seasons.selectors.leagues import bars_of, invitations_of, offers_in
from leagues.seasons.services.people import (
    accept_invitation,
    answer_offer,
    bar_player,
    invite,
    lift_bar,
    offer_role,
    revoke_invitation,
    set_role,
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
        """The player can no longer enter. An entry of theirs plays on, unless you reject it or bar them."""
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

    @extend_schema(operation_id="appoint_staff", request=StaffIn, responses={201: AppointmentOut})
    def post(self, request: Request, slug: str) -> Response:
        """A new role is an offer until its player accepts it."""
        league, body = self.league, self.body(StaffIn)
        player = get_player(body["username"])
        accepted = offer_role(league=league, actor=self.actor, player=player, role=body["role"])
        return Response(
            AppointmentOut({"player": player, "role": body["role"], "accepted": accepted}).data, 201
        )


class StaffMember(Endpoint):
    @extend_schema(operation_id="dismiss_staff", responses={204: None})
    def delete(self, request: Request, slug: str, username: str) -> Response:
        """Also withdraws an offer. The last organiser cannot go."""
        set_role(league=self.league, actor=self.actor, player=get_player(username), role=None)
        return Response(status=204)


class Offers(Endpoint):
    @extend_schema(operation_id="list_offers", responses=OfferOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Roles that have not been accepted yet."""
        return self.page(offers_in(self.actor, self.league), OfferOut)


class MyOffers(Endpoint):
    @extend_schema(operation_id="list_my_offers", responses=OfferOut(many=True))
    def get(self, request: Request) -> Response:
        return self.page(offers_to(self.actor), OfferOut)


class MyOffer(Endpoint):
    @extend_schema(operation_id="decline_offer", responses={204: None})
    def delete(self, request: Request, offer_id: int) -> Response:
        answer_offer(offer_id=offer_id, actor=self.actor, accept=False)
        return Response(status=204)


class AcceptOffer(Endpoint):
    @extend_schema(operation_id="accept_offer", request=None, responses=LeagueDetailOut)
    def post(self, request: Request, offer_id: int) -> Response:
        self.no_body()
        return Response(LeagueDetailOut(answer_offer(offer_id=offer_id, actor=self.actor, accept=True)).data)


class Bars(Endpoint):
    @extend_schema(operation_id="list_bars", responses=BarOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.page(bars_of(self.actor, self.league), BarOut)

    @extend_schema(operation_id="bar_player", request=BarIn, responses={201: BarOut})
    def post(self, request: Request, slug: str) -> Response:
        """Rejects the player's entries, revokes their invitation, and keeps them out. Results stand."""
        league, body = self.league, self.body(BarIn)
        player = get_player(body["username"])
        bar = bar_player(league=league, actor=self.actor, player=player, reason=body["reason"])
        return Response(BarOut(bar).data, 201)


class OneBar(Endpoint):
    @extend_schema(operation_id="lift_bar", responses={204: None})
    def delete(self, request: Request, slug: str, username: str) -> Response:
        """Their entries stay rejected until you approve them."""
        lift_bar(league=self.league, actor=self.actor, player=get_player(username))
        return Response(status=204)
