"""Links with which guests claim their entries."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.claims import ClaimLinkOut, ClaimLinksIn, ClaimOut, GuestQuery, NewClaimLinksOut
from api.serializers.leagues import CodeIn
from api.views.base import Endpoint
from leagues.exports.claim_links import link_prefix
from leagues.seasons.selectors.claims import links_of
from leagues.seasons.services.claims import claim, make_claim_links, revoke_claim_links


class ClaimLinks(Endpoint):
    queries = {"DELETE": GuestQuery}

    @extend_schema(operation_id="list_claim_links", responses=ClaimLinkOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Those that are still good, without their codes."""
        return self.page(links_of(self.actor, self.league), ClaimLinkOut)

    @extend_schema(operation_id="make_claim_links", request=ClaimLinksIn, responses={201: NewClaimLinksOut})
    def post(self, request: Request, slug: str) -> Response:
        """One link for each guest, which claims all their entries."""
        body, prefix = self.body(ClaimLinksIn), link_prefix(request)
        made = make_claim_links(
            league=self.league, actor=self.actor, entry_id=body.get("entry"), renew=body["renew"]
        )
        links = [
            {
                "entry": each.guest.id,
                "player": each.guest.player,
                "characters": each.guest.characters,
                "code": each.code,
                "link": prefix + each.code,
            }
            for each in made
        ]
        return Response({"links": links}, 201)

    @extend_schema(operation_id="revoke_claim_links", responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        revoke_claim_links(league=self.league, actor=self.actor, entry_id=self.query.get("entry"))
        return Response(status=204)


class Claims(Endpoint):
    @extend_schema(operation_id="claim_entries", request=CodeIn, responses=ClaimOut)
    def post(self, request: Request) -> Response:
        """Become the owner of a guest's entries. It uses the code up."""
        entries = claim(actor=self.actor, **self.body(CodeIn))
        return Response({"league": entries[0].league.slug, "entries": [entry.pk for entry in entries]})
