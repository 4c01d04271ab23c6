from django.urls import path

from leagues.web.rule_book import views

urlpatterns = [
    path("rules/", views.rules, name="rules"),
    path("leagues/<slug:slug>/rules/", views.league_rules, name="league-rules"),
]
