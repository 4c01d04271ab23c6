from django.urls import path

from leagues.web.audit import reverifications, views

AUDIT = "leagues/<slug:slug>/audit/"

urlpatterns = [
    path(AUDIT, views.trail, name="audit"),
    path(f"{AUDIT}matches/", views.matches, name="audit-matches"),
    path(f"{AUDIT}submissions/", views.entries, name="audit-submissions"),
    path(f"{AUDIT}entries/<int:entry_id>/submissions/", views.submissions, name="audit-entry"),
    path(f"{AUDIT}reverifications/", reverifications.reverifications, name="audit-reverifications"),
    path(
        f"{AUDIT}stages/<int:number>/reverifications/<int:reverification_id>/",
        reverifications.reverification,
        name="audit-reverification",
    ),
    path(f"{AUDIT}flags/", views.flags, name="audit-flags"),
    path(f"{AUDIT}bundle/", views.bundle, name="audit-bundle"),
]
