from django.urls import path

from api.views.exports import LeagueExport, LogExport, StageExport
from leagues.exports.files import LEAGUE_FILES, LOG_FILE, STAGE_FILES

urlpatterns = [
    path(f"{under}exports/{file}", view.of(file, scope), name=f"export-{scope}-{file}")
    for scope, under, view, files in (
        ("league", "leagues/<slug:slug>/", LeagueExport, LEAGUE_FILES),
        ("stage", "leagues/<slug:slug>/stages/<int:number>/", StageExport, STAGE_FILES),
        ("match", "matches/<int:match_id>/", LogExport, [LOG_FILE]),
    )
    for file in files
]
