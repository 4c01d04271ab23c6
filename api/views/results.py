"""What stages produce: matches, logs and tables; and rulings on them."""

from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from api.serializers.entries import DryRun
from api.serializers.matches import ByeOut, GroupFilter, LogOut, MatchFilter, MatchOut
from api.serializers.rulings import RulingIn, RulingOut, RulingOutcomeOut
from api.serializers.tables import ExplainedOut, OverallOut, StandingOut, StatisticsOut, StepOut
from api.views.base import Endpoint
from leagues.matches.selectors.explanations import explanation_of, get_standing
from leagues.matches.selectors.matches import get_match, log_of, matches_of, passes_of
from leagues.matches.selectors.rulings import rulings_of
from leagues.matches.services.ruling import make_ruling
from leagues.seasons.selectors.tables import overall_standings_of, standings_of


class Overall(Endpoint):
    @extend_schema(operation_id="list_overall", responses=OverallOut(many=True))
    def get(self, request: Request, slug: str) -> Response:
        return self.page(overall_standings_of(self.league), OverallOut)


class Standings(Endpoint):
    queries = {"GET": GroupFilter}

    @extend_schema(operation_id="list_standings", parameters=[GroupFilter], responses=StandingOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.page(standings_of(self.stage, **self.query), StandingOut)


class OneStanding(Endpoint):
    @extend_schema(operation_id="explain_standing", responses=ExplainedOut)
    def get(self, request: Request, slug: str, number: int, entry_id: int) -> Response:
        standing = get_standing(self.stage, entry_id)
        return Response(
            {**StandingOut(standing).data, "explanation": StepOut(explanation_of(standing), many=True).data}
        )


class Statistics(Endpoint):
    @extend_schema(operation_id="get_statistics", responses=StatisticsOut)
    def get(self, request: Request, slug: str, number: int) -> Response:
        return Response(StatisticsOut(self.stage).data)


class Matches(Endpoint):
    queries = {"GET": MatchFilter}

    @extend_schema(operation_id="list_matches", parameters=[MatchFilter], responses=MatchOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        return self.page(matches_of(self.stage, **self.query), MatchOut)


class Byes(Endpoint):
    @extend_schema(operation_id="list_byes", responses=ByeOut(many=True))
    def get(self, request: Request, slug: str, number: int) -> Response:
        return Response({"next": None, "results": ByeOut(passes_of(self.stage), many=True).data})


class OneMatch(Endpoint):
    @extend_schema(operation_id="get_match", responses=MatchOut)
    def get(self, request: Request, match_id: int) -> Response:
        return Response(MatchOut(get_match(self.actor, match_id)).data)


class MatchLog(Endpoint):
    @extend_schema(operation_id="get_log", responses=LogOut)
    def get(self, request: Request, match_id: int) -> Response:
        return Response(LogOut(log_of(get_match(self.actor, match_id))).data)


class Rulings(Endpoint):
    queries = {"POST": DryRun}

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
