from django.urls import path, re_path

from leagues.web.caching.replies import cached
from leagues.web.public import (
    embeds,
    entries,
    forum_posts,
    hill,
    leagues,
    players,
    previews,
    replays,
    rule_book,
    series,
    stages,
)
from leagues.web.public.diagrams import views

LEAGUE = "leagues/<slug:slug>/"
STAGE = f"{LEAGUE}stages/<int:number>/"

urlpatterns = [
    path("", leagues.home, name="home"),
    re_path(r"^players/(?P<username>[\w.@+-]+)/$", players.player, name="player"),
    path(LEAGUE, cached(leagues.league, with_clock=True), name="league"),
    path(f"{LEAGUE}overall/", cached(leagues.overall), name="overall"),
    path(f"{LEAGUE}hill/", cached(hill.history), name="hill"),
    path(f"{LEAGUE}series/", series.series, name="series"),
    path(f"{LEAGUE}entries/", cached(entries.entries), name="entries"),
    path(f"{LEAGUE}entries/<int:entry_id>/", cached(entries.entry), name="entry"),
    path(STAGE, cached(stages.stage, with_clock=True), name="stage"),
    path(f"{STAGE}live/", cached(stages.live, with_clock=True), name="stage-live"),
    path(f"{STAGE}fixtures/", cached(stages.fixtures, with_clock=True), name="fixtures"),
    path(f"{STAGE}absences/", cached(stages.absences), name="stage-absences"),
    path(f"{STAGE}byes/", cached(stages.byes), name="stage-byes"),
    path(f"{STAGE}matches/", cached(stages.matches), name="stage-matches"),
    path(f"{STAGE}standings/<int:entry_id>/", cached(stages.standing), name="standing"),
]


urlpatterns += [
    path(f"{STAGE}crosstable/", cached(views.crosstable), name="crosstable"),
    path(f"{STAGE}crosstable.png", cached(views.overview), name="crosstable-overview"),
    path(f"{STAGE}bracket/", cached(views.bracket), name="bracket"),
    path(f"{STAGE}rounds/", cached(views.rounds), name="rounds"),
    path(f"{STAGE}statistics/", cached(views.statistics), name="statistics"),
]


urlpatterns += [
    path("matches/<int:match_id>/", cached(replays.match), name="match"),
    path("tutorial/", replays.tutorial, name="tutorial"),
]


urlpatterns += [
    path("leagues/<slug:slug>/overall/forum/", forum_posts.standings, name="overall-post"),
    path("leagues/<slug:slug>/stages/<int:number>/forum/", forum_posts.standings, name="stage-post"),
    path("matches/<int:match_id>/forum/", forum_posts.log, name="match-post"),
    path(f"{LEAGUE}embed/", embeds.embed, name="embed"),
    path(f"{LEAGUE}preview.png", cached(previews.league_picture), name="league-picture"),
    path("matches/<int:match_id>/preview.png", cached(previews.match_picture), name="match-picture"),
    path("players/<str:username>/preview.png", previews.player_picture, name="player-picture"),
]


urlpatterns += [
    path("rules/", rule_book.rules, name="rules"),
    path("leagues/<slug:slug>/rules/", rule_book.league_rules, name="league-rules"),
]
