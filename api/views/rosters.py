"""A roster travels as the whole body, as a picture does."""

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.parsers import FileParser
from api.serializers.rosters import RosterQuery, RosterReportOut
from api.views.base import Endpoint
from api.views.files import UPLOAD, uploaded
from leagues.errors import invalid
from leagues.rosters.cells import MOST_BYTES
from leagues.rosters.namesakes import read_answers
from leagues.rosters.services import import_roster
from leagues.seasons.selectors.leagues import require_organiser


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
