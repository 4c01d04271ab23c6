"""ETags on finished results."""

import hashlib
from collections.abc import Iterable
from importlib.metadata import version
from typing import Any

from django.utils.cache import patch_vary_headers
from django.utils.http import parse_etags
from django.utils.translation import get_language
from rest_framework.request import Request
from rest_framework.response import Response

from api.views.base import Endpoint
from leagues.seasons.models import League, Stage

_RELEASE = version("flipflop-league")  # Another may word or shape the same result differently.


class Tagged(Endpoint):
    """Its methods give the reply an ETag, and return a 304 if the client has that one already."""

    has_etag = True
    _etag = ""

    def as_before(self, league: League, stages: Iterable[Stage]) -> Response | None:
        """Every ruling, rename and deletion lengthens the trail; only the ratings come without a record."""
        stages, request = list(stages), self.request
        if any(stage.state == Stage.State.PLAYING for stage in stages):
            return None
        # The stages were read before the trail is, so a change between the two must show as well.
        states = [(stage.state, stage.generation, stage.statistics is None) for stage in stages]
        asked = (get_language(), request.accepted_media_type, request.get_full_path())
        identity = (_RELEASE, league.trail.length, league.trail.head, states, asked)
        self._etag = f'"{hashlib.sha256(repr(identity).encode()).hexdigest()[:32]}"'
        # A proxy that compresses the reply marks its tag as weak.
        held = {tag.removeprefix("W/") for tag in parse_etags(request.headers.get("If-None-Match", ""))}
        return Response(status=304) if held & {self._etag, "*"} else None

    def stage_as_before(self, stage: Stage) -> Response | None:
        return self.as_before(stage.league, [stage]) if stage.state == Stage.State.FINISHED else None

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        response = super().finalize_response(request, response, *args, **kwargs)
        if self._etag and response.status_code in (200, 304):
            response["ETag"] = self._etag
            # Always revalidated, since a ruling can change a result and a league can turn private.
            response["Cache-Control"] = "private, no-cache"
            patch_vary_headers(response, ["Accept", "Authorization", "Cookie"])
        return response
