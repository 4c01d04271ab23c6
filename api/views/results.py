"""Tables, matches and logs. Finished results have ETags."""

import hashlib
from collections.abc import Iterable
from functools import partial
from importlib.metadata import version
from typing import Any

from django.utils.cache import patch_vary_headers
from django.utils.http import parse_etags
from django.utils.translation import get_language
from drf_spectacular.utils import extend_schema
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from api.filters import MatchFilter, StandingFilter
from api.pagination import CursorPage
from api.rows import match_rows, show_match, show_matches, show_standings, standing_rows
from api.serializers.matches import (
    ByeOut,
    FixtureOut,
    FixtureQuery,
    LeagueMatchQuery,
    LogPartOut,
    LogQuery,
    MatchDetailOut,
    MatchLogOut,
    MatchOut,
    MatchQuery,
)
from api.serializers.tables import (
    ExplanationStepOut,
    OverallOut,
    StandingDetailOut,
    StandingOut,
    StatisticsOut,
)
from api.views.base import Endpoint
from api.views.log_text import LogRenderer
from leagues.exports.tables import words_of
from leagues.matches.selectors.fixtures import Fixtures
from leagues.matches.selectors.matches import log_of, passes_of, sheets_of
from leagues.matches.selectors.results import explanation_of, get_standing
from leagues.matches.selectors.searching import matches_in
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.leagues import get_stage
from leagues.seasons.selectors.tables import overall_standings_of, standings_of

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
        states = [(stage.state, stage.generation, stage.matchday, not stage.is_rated) for stage in stages]
        asked = (get_language(), request.accepted_media_type, request.get_full_path())
        identity = (_RELEASE, league.trail.length, league.trail.head, states, asked)
        self._etag = f'"{hashlib.sha256(repr(identity).encode()).hexdigest()[:32]}"'
        # A proxy that compresses the reply marks its tag as weak.
        held = {tag.removeprefix("W/") for tag in parse_etags(request.headers.get("If-None-Match", ""))}
        return Response(status=304) if held & {self._etag, "*"} else None

    def stage_as_before(self, stage: Stage) -> Response | None:
        return self.as_before(stage.league, [stage]) if stage.takes_rulings else None

    def finalize_response(self, request: Request, response: Response, *args: Any, **kwargs: Any) -> Response:
        response = super().finalize_response(request, response, *args, **kwargs)
        if self._etag and response.status_code in (200, 304):
            response["ETag"] = self._etag
            # Always revalidated, since a ruling can change a result and a league can turn private.
            response["Cache-Control"] = "private, no-cache"
            patch_vary_headers(response, ["Accept", "Authorization", "Cookie"])
        return response


class Overall(Tagged):
    @extend_schema(operation_id="list_overall_standings", responses=OverallOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.as_before(self.league, self.league.overall_stages) or self.page(
            overall_standings_of(self.league), OverallOut
        )


class Standings(Tagged):
    filterset_class = StandingFilter

    @extend_schema(operation_id="list_standings", responses=StandingOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.stage_as_before(self.stage) or self.page_shown_by(
            standing_rows(standings_of(self.stage)), partial(show_standings, stage=self.stage)
        )


class OneStanding(Tagged):
    @extend_schema(operation_id="get_standing", responses=StandingDetailOut)
    def get(self, request: Request, slug: str, number: int, entry_id: int) -> Response:
        same, standing = self.stage_as_before(self.stage), get_standing(self.stage, entry_id)
        if same:
            return same
        [shown] = show_standings(standing_rows(standings_of(self.stage).filter(pk=standing.pk)), self.stage)
        return Response(shown | {"explanation": ExplanationStepOut(explanation_of(standing), many=True).data})


class Statistics(Tagged):
    @extend_schema(operation_id="get_statistics", responses=StatisticsOut)
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.stage_as_before(self.stage) or Response(StatisticsOut(self.stage).data)


class _MatchList(Tagged):
    filterset_class = MatchFilter
    stages: list[Stage]

    def matches_of(self, stages: list[Stage]) -> Response:
        """The query says where to look, and the filters narrow that down."""
        self.stages = stages
        # Told where the page starts, since with two lower bounds on the id SQLite scans from the first.
        pages = CursorPage()
        found = matches_in(
            stages,
            entry_id=self.query.get("entry"),
            superseded=self.query["superseded"],
            after=pages.position(self.request),
            most=None if self.is_filtered else pages.reach(self.request),
        )
        return self.page_shown_by(match_rows(found), partial(show_matches, stages=stages))


class Matches(_MatchList):
    queries = {"GET": MatchQuery}

    @extend_schema(operation_id="list_stage_matches", responses=MatchOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.stage_as_before(self.stage) or self.matches_of([self.stage])


class LeagueMatches(_MatchList):
    queries = {"GET": LeagueMatchQuery}

    @extend_schema(operation_id="list_league_matches", responses=MatchOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        number = self.query.get("stage")
        stages = [get_stage(self.league, number)] if number else list(self.league.stages.all())
        return self.as_before(self.league, stages) or self.matches_of(stages)


class StageFixtures(Endpoint):
    queries = {"GET": FixtureQuery}

    @extend_schema(operation_id="list_fixtures", responses=FixtureOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        """From the first lock: all of a round robin's, and as many as are known of a Swiss or a bracket."""
        return self.page_shown_by(
            Fixtures(self.stage, **self.query), lambda page: FixtureOut(page, many=True).data
        )


class Byes(Tagged):
    @extend_schema(operation_id="list_byes", responses=ByeOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.stage_as_before(self.stage) or self.page(passes_of(self.stage), ByeOut)


class OneMatch(Tagged):
    @extend_schema(operation_id="get_match", responses=MatchDetailOut)
    def get(self, request: Request, match_id: int) -> Response:
        return self.stage_as_before(self.match.stage) or Response(show_match(self.match))


class MatchLog(Tagged):
    limits = {"GET": "replay"}
    queries = {"GET": LogQuery}
    renderer_classes = [JSONRenderer, LogRenderer]

    @extend_schema(
        operation_id="get_match_log",
        responses={(200, "application/json"): MatchLogOut, (200, "text/plain"): str},
    )
    def get(self, request: Request, match_id: int) -> Response:
        match = self.match
        self.words = words_of(match.stage.league)
        if same := self.stage_as_before(match.stage):
            return same
        log, sheets = log_of(match, self.query.get("part")), sheets_of(match)
        return Response(
            show_match(match) | {"sheets": sheets, "verified": log.verified} | LogPartOut.shown(log)
        )
