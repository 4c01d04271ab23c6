from django.urls import path

from api.views import auditing, results

urlpatterns = [
    path("leagues/<slug:slug>/matches/", results.LeagueMatches.as_view()),
    path("leagues/<slug:slug>/entries/<int:entry_id>/submissions/", auditing.Submissions.as_view()),
    path("leagues/<slug:slug>/stages/<int:number>/checks/", auditing.Checks.as_view()),
    path("leagues/<slug:slug>/stages/<int:number>/checks/<int:check_id>/", auditing.OneCheck.as_view()),
]
