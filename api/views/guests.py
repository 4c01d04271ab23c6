"""Guests: importing a roster, which travels as the whole body, and claiming an entry."""

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.parsers import FileParser
from api.serializers.guests import (
    ClaimLinkOut,
    ClaimLinksIn,
    ClaimOut,
    GuestQuery,
    NewClaimLinksOut,
    RosterQuery,
    RosterReportOut,
)
from api.serializers.leagues import CodeIn
from api.views.base import Endpoint
from api.views.files import UPLOAD, uploaded
from leagues.errors import invalid
from leagues.exports.spreadsheets import link_prefix
from leagues.rosters.cells import MOST_BYTES
from leagues.rosters.namesakes import read_answers
from leagues.rosters.services import import_roster
from leagues.seasons.selectors.claims import links_of
from leagues.seasons.selectors.leagues import require_organiser
from leagues.seasons.services.claims import claim, make_claim_links, revoke_claim_links


class _RosterParser(FileParser):
    most_bytes = MOST_BYTES


class Roster(Endpoint):
    limits = {"POST": "export"}
    parser_classes = [_RosterParser]
    queries = {"POST": RosterQuery}

    @extend_schema(operation_id="import_roster", request=UPLOAD, responses=RosterReportOut)
    def post(self, request: Request, slug: str) -> Response:
        """The body is a CSV, TSV or XLSX file with `player` and `sheet` columns. All is saved, or nothing."""
        require_organiser(self.actor, self.league)
        if not (file := uploaded(request)):
            message = _("Send the roster's file as the request's body, as curl's --data-binary does.")
            raise invalid("not_a_roster", message)
        answers = read_answers(
            *(self.query[key].splitlines() for key in ("same_player", "different_players"))
        )
        report = import_roster(
            league=self.league, actor=self.actor, file=file, answers=answers, dry_run=self.is_dry_run
        )
        return Response(RosterReportOut(report).data)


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
