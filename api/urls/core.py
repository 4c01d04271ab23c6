from django.urls import URLPattern, URLResolver, include, path, re_path
from drf_spectacular.renderers import OpenApiJsonRenderer, OpenApiJsonRenderer2, OpenApiYamlRenderer
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from api.views import entries, leagues, players, results, stages

stage_routes = [
    path("", stages.OneStage.as_view()),
    path("lock/", stages.Lock.as_view()),
    path("lineup/", stages.Lineup.as_view()),
    path("absences/", stages.Absences.as_view()),
    path("readiness/", stages.Readiness.as_view()),
    path("standings/", results.Standings.as_view()),
    path("standings/<int:entry_id>/", results.OneStanding.as_view()),
    path("statistics/", results.Statistics.as_view()),
    path("matches/", results.Matches.as_view()),
    path("byes/", results.Byes.as_view()),
    path("rulings/", results.Rulings.as_view()),
    path("batches/", stages.Batches.as_view()),
    path("retry/", stages.Retry.as_view()),
]
league_routes: list[URLPattern | URLResolver] = [
    path("", leagues.OneLeague.as_view()),
    path("staff/", leagues.StaffList.as_view()),
    re_path(r"^staff/(?P<username>[\w.@+-]+)/$", leagues.StaffMember.as_view()),
    path("copy/", leagues.Copy.as_view()),
    path("cancel/", leagues.Cancel.as_view()),
    path("invitations/", leagues.Invitations.as_view()),
    path("invitations/<int:invitation_id>/", leagues.OneInvitation.as_view()),
    path("standings/", results.Overall.as_view()),
    path("audit/", leagues.Trail.as_view()),
    path("entries/", entries.Entries.as_view()),
    path("entries/<int:entry_id>/", entries.OneEntry.as_view()),
    path("entries/<int:entry_id>/approve/", entries.Approve.as_view()),
    path("entries/<int:entry_id>/reject/", entries.Reject.as_view()),
    path("entries/<int:entry_id>/sheet/", entries.EntrySheet.as_view()),
    path("entries/<int:entry_id>/usage/", entries.EntryUsage.as_view()),
    path("stages/", stages.Stages.as_view()),
    path("stages/<int:number>/", include(stage_routes)),
]
urlpatterns = [
    path("players/", players.Players.as_view()),
    path("tokens/", players.Tokens.as_view()),
    path("me/", players.Me.as_view()),
    path("me/tokens/", players.MyTokens.as_view()),
    path("me/tokens/<int:token_id>/", players.MyToken.as_view()),
    path("me/characters/", players.MyCharacters.as_view()),
    path("me/characters/<int:character_id>/", players.MyCharacter.as_view()),
    path("me/entries/", entries.MyEntries.as_view()),
    path("me/invitations/", leagues.AcceptInvitation.as_view()),
    path("leagues/", leagues.Leagues.as_view()),
    path("leagues/<slug:slug>/", include(league_routes)),
    path("matches/<int:match_id>/", results.OneMatch.as_view()),
    path("matches/<int:match_id>/log/", results.MatchLog.as_view()),
    path(
        "schema/",
        SpectacularAPIView.as_view(
            renderer_classes=[OpenApiJsonRenderer2, OpenApiJsonRenderer, OpenApiYamlRenderer]
        ),
        name="schema",
    ),
    path("docs/", SpectacularSwaggerSplitView.as_view(url_name="schema", title="Flip-Flop League API")),
]
