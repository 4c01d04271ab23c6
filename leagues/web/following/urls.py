from django.urls import path

from leagues.web.following import entries, leagues, matches, stages

LEAGUE = "leagues/<slug:slug>/"
STAGE = f"{LEAGUE}stages/<int:number>/"

urlpatterns = [
    path("", leagues.home, name="home"),
    path(LEAGUE, leagues.league, name="league"),
    path(f"{LEAGUE}overall/", leagues.overall, name="overall"),
    path(f"{LEAGUE}entries/", entries.entries, name="entries"),
    path(f"{LEAGUE}entries/<int:entry_id>/", entries.entry, name="entry"),
    path(STAGE, stages.stage, name="stage"),
    path(f"{STAGE}live/", stages.live, name="stage-live"),
    path(f"{STAGE}absences/", stages.absences, name="stage-absences"),
    path(f"{STAGE}byes/", stages.byes, name="stage-byes"),
    path(f"{STAGE}matches/", matches.matches, name="stage-matches"),
    path(f"{STAGE}standings/<int:entry_id>/", stages.standing, name="standing"),
]
