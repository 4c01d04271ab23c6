from django.urls import path

from leagues.web.moderation import views

urlpatterns = [
    path("my/report/", views.report, name="report"),
    path("moderation/", views.queue, name="moderation"),
    path("moderation/reports/<int:report_id>/", views.answer, name="answer-report"),
    path("moderation/leagues/<slug:slug>/", views.league, name="moderate-league"),
    path("moderation/players/<str:username>/", views.player, name="moderate-player"),
    path("moderation/log/", views.log, name="moderation-log"),
    path("moderation/log/<int:action_id>/undo/", views.undo, name="undo-action"),
]
