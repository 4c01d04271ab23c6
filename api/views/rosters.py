"""A roster travels as the whole body, as a picture does."""

from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.parsers import FileParser
from api.serializers.entries import DryRun
from api.serializers.rosters import RosterOut
from api.views.base import Endpoint
from leagues.errors import invalid
from leagues.rosters.cells import MOST_BYTES
from leagues.rosters.services import import_roster
from leagues.seasons.selectors.leagues import require_organiser


class _RosterParser(FileParser):
    most_bytes = MOST_BYTES


class Roster(Endpoint):
    parser_classes = [_RosterParser]
    queries = {"POST": DryRun}

    @extend_schema(
        operation_id="import_roster",
        request={"application/octet-stream": OpenApiTypes.BINARY},
        responses=RosterOut,
    )
    def post(self, request: Request, slug: str) -> Response:
        """The body is a CSV, TSV or XLSX file with `player` and `sheet` columns. All is saved, or nothing."""
        require_organiser(self.actor, self.league)
        file: object = None if request.content_type.startswith("multipart/") else request.data
        if not isinstance(file, bytes) or not file:
            message = _("Send the roster's file as the request's body, as curl's --data-binary does.")
            raise invalid("not_a_roster", message)
        report = import_roster(league=self.league, actor=self.actor, file=file, dry_run=self.is_dry_run)
        return Response(RosterOut(report).data)
