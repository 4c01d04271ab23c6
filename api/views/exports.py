"""Results and settings as files. A route's last part names its file, and so its form."""

from collections.abc import Callable
from functools import partial
from typing import IO, Any

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework.request import Request

from api.negotiation import WhateverIsAccepted
from api.serializers.exports import ExportedTableOut
from api.views.base import Endpoint
from api.views.files import spooled
from leagues.exports.files import CONTENT_TYPES, disposition, write_export, write_log
from leagues.seasons.models import League


class Export(Endpoint):
    limits = {"GET": "export"}
    content_negotiation_class = WhateverIsAccepted
    file = ""

    @classmethod
    def of(cls, file: str, scope: str) -> Any:
        """The view of one file, as an operation of its own."""
        what, form = file.split(".")
        shapes = {"json": ExportedTableOut, "yaml": OpenApiTypes.OBJECT, "xlsx": OpenApiTypes.BINARY}
        shape = shapes.get(form, OpenApiTypes.STR)
        schema = extend_schema(
            operation_id="_".join(dict.fromkeys(["export", scope, what, form])),
            description=cls.__doc__,
            responses={(200, CONTENT_TYPES[form].partition(";")[0]): shape},
        )
        view: Any = extend_schema_view(get=schema)(type(cls.__name__, (cls,), {"file": file}))
        return view.as_view()

    def send(self, league: League, prefix: str, write: Callable[[IO[bytes]], None]) -> FileResponse:
        response = spooled(write, content_type=CONTENT_TYPES[self.file.partition(".")[2]])
        response["Content-Disposition"] = disposition(league, prefix + self.file)
        response["Cache-Control"] = "private, no-cache"
        return response


class LeagueExport(Export):
    """The overall table, a workbook, or a league file. `league.yaml` has the first stage's sheets."""

    def get(self, request: Request, slug: str) -> FileResponse:
        return self.send(self.league, "", partial(write_export, self.league, None, self.file))


class StageExport(Export):
    """A table of a finished stage, with its rulings applied."""

    def get(self, request: Request, slug: str, number: int) -> FileResponse:
        write = partial(write_export, self.league, number, self.file)
        return self.send(self.league, f"stage-{number}-", write)


class LogExport(Export):
    """A match's log, to post on a forum."""

    def get(self, request: Request, match_id: int) -> FileResponse:
        return self.send(self.match.stage.league, f"match-{match_id}-", partial(write_log, self.match))
