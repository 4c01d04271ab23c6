from django.urls import path

from leagues.web.auditing import checks, views

AUDIT = "leagues/<slug:slug>/audit/"

urlpatterns = [
    path(AUDIT, views.trail, name="audit"),
    path(f"{AUDIT}matches/", views.matches, name="audit-matches"),
    path(f"{AUDIT}submissions/", views.entries, name="audit-submissions"),
    path(f"{AUDIT}entries/<int:entry_id>/submissions/", views.submissions, name="audit-entry"),
    path(f"{AUDIT}checks/", checks.checks, name="audit-checks"),
    path(f"{AUDIT}stages/<int:number>/checks/<int:check_id>/", checks.check, name="audit-check"),
    path(f"{AUDIT}bundle/", views.bundle, name="audit-bundle"),
]
