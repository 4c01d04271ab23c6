"""What stages produce: matches, logs and tables; and rulings on them."""

from collections.abc import Iterable
from importlib.metadata import version

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from api.filters import MatchFilter, RulingFilter, StandingFilter
from api.pagination import CursorPage
from api.serializers.entries import DryRun
from api.serializers.matches import (
    ByeOut,
    LeagueMatchOut,
    LeagueMatchScope,
    LogFormat,
    LogOut,
    MatchOut,
    MatchScope,
)
from api.serializers.rulings import RulingIn, RulingOut, RulingOutcomeOut
from api.serializers.tables import ExplainedOut, OverallOut, StandingOut, StatisticsOut, StepOut
from api.views.base import Endpoint
from api.views.log_text import FormatFirst, LogRenderer
from leagues.exports.tables import words_of
from leagues.matches.models import Match
from leagues.matches.selectors.explanations import explanation_of, get_standing
from leagues.matches.selectors.matches import get_match, log_of, passes_of
from leagues.matches.selectors.rulings import rulings_of
from leagues.matches.selectors.searching import matches_in
from leagues.matches.services.ruling import make_ruling
from leagues.seasons.models import League, Stage
from leagues.seasons.selectors.leagues import get_stage
from leagues.seasons.selectors.tables import overall_standings_of, standings_of

_RELEASE = version("flipflop-league")  # Another may word or shape the same result differently.


class _Results(Endpoint):
    def as_before(self, league: League, stages: Iterable[Stage]) -> Response | None:
        """A 304, if the client has these results already. While one of `stages` plays, there is no ETag.

        Every ruling, rename and deletion lengthens the trail; only the ratings come without a record.
        """
        stages = list(stages)
        if any(stage.state == Stage.State.PLAYING for stage in stages):
            return None
        # The stages were read before the trail is, so a change between the two must show as well.
        states = [(stage.state, stage.generation, stage.statistics is None) for stage in stages]
        return self.unchanged(_RELEASE, league.trail.length, league.trail.head, states)

    def stage_as_before(self, stage: Stage) -> Response | None:
        return self.as_before(stage.league, [stage]) if stage.state == Stage.State.FINISHED else None


class Overall(_Results):
    @extend_schema(operation_id="list_overall", responses=OverallOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        finished = [stage for stage in self.league.stages.all() if stage.state == Stage.State.FINISHED]
        return self.as_before(self.league, finished) or self.page(
            overall_standings_of(self.league), OverallOut
        )


class Standings(_Results):
    filterset_class = StandingFilter

    @extend_schema(operation_id="list_standings", responses=StandingOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.stage_as_before(self.stage) or self.page(standings_of(self.stage), StandingOut)


class OneStanding(_Results):
    @extend_schema(operation_id="explain_standing", responses=ExplainedOut)
    def get(self, request: Request, slug: str, number: int, entry_id: int) -> Response:
        same, standing = self.stage_as_before(self.stage), get_standing(self.stage, entry_id)
        return same or Response(
            {**StandingOut(standing).data, "explanation": StepOut(explanation_of(standing), many=True).data}
        )


class Statistics(_Results):
    @extend_schema(operation_id="get_statistics", responses=StatisticsOut)
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.stage_as_before(self.stage) or Response(StatisticsOut(self.stage).data)


class _MatchList(_Results):
    filterset_class = MatchFilter

    @property
    def superseded(self) -> bool:
        return bool(self.query.get("superseded"))

    @property
    def after(self) -> int:
        """Where the page starts. Given two lower bounds on the id, SQLite would scan from the first."""
        cursor = CursorPage().decode_cursor(self.request)
        return int(cursor.position or 0) if cursor and not cursor.reverse else 0

    @property
    def stages(self) -> list[Stage]:
        raise NotImplementedError

    @property
    def matches(self) -> QuerySet[Match]:
        if self.request.query_params.get("entry", "").strip():
            return Match.objects.none()  # That filter starts afresh.
        return matches_in(self.stages, superseded=self.superseded, after=self.after)


class Matches(_MatchList):
    queries = {"GET": MatchScope}

    @property
    def stages(self) -> list[Stage]:
        return [self.stage]

    @extend_schema(operation_id="list_matches", parameters=[MatchScope], responses=MatchOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        if same := self.stage_as_before(self.stage):
            return same
        return self.page(self.matches, MatchOut)


class LeagueMatches(_MatchList):
    queries = {"GET": LeagueMatchScope}

    @property
    def stages(self) -> list[Stage]:
        number = self.query.get("stage")
        return [get_stage(self.league, number)] if number else list(self.league.stages.all())

    @extend_schema(
        operation_id="list_league_matches", parameters=[LeagueMatchScope], responses=LeagueMatchOut(many=True)
    )
    def get(self, request: Request, slug: str) -> Response:
        return self.as_before(self.league, self.stages) or self.page(self.matches, LeagueMatchOut)


class Byes(_Results):
    @extend_schema(operation_id="list_byes", responses=ByeOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.stage_as_before(self.stage) or Response(
            {"next": None, "results": ByeOut(passes_of(self.stage), many=True).data}
        )


class OneMatch(_Results):
    @extend_schema(operation_id="get_match", responses=MatchOut)
    def get(self, request: Request, match_id: int) -> Response:
        match = get_match(self.actor, match_id)
        return self.stage_as_before(match.stage) or Response(MatchOut(match).data)


class MatchLog(_Results):
    queries = {"GET": LogFormat}
    renderer_classes = [JSONRenderer, LogRenderer]
    content_negotiation_class = FormatFirst

    @extend_schema(
        operation_id="get_log", responses={(200, "application/json"): LogOut, (200, "text/plain"): str}
    )
    def get(self, request: Request, match_id: int) -> Response:
        match = get_match(self.actor, match_id)
        self.words = words_of(match.stage.league)
        return self.stage_as_before(match.stage) or Response(LogOut(log_of(match)).data)


class Rulings(Endpoint):
    queries = {"POST": DryRun}
    filterset_class = RulingFilter

    @extend_schema(operation_id="list_rulings", responses=RulingOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.page(rulings_of(self.stage), RulingOut)

    @extend_schema(
        operation_id="make_ruling",
        parameters=[DryRun],
        request=RulingIn,
        responses={200: RulingOutcomeOut, 201: RulingOutcomeOut},
    )
    def post(self, request: Request, slug: str, number: int) -> Response:
        outcome = make_ruling(stage=self.stage, actor=self.actor, **self.body(RulingIn), **self.query)
        return Response(RulingOutcomeOut(outcome).data, 201 if outcome.ruling.pk else 200)
