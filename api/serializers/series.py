"""A series of leagues."""

from rest_framework import serializers

from api.serializers.base import Output
from api.serializers.leagues import ChampionOut


class SeasonOut(Output):
    slug = serializers.CharField()
    name = serializers.CharField()
    created_at = serializers.DateTimeField()
    champions = ChampionOut(many=True)


class TitleOut(Output):
    league = serializers.CharField(source="league.slug")
    entry = serializers.IntegerField(source="pk")
    name = serializers.CharField()
    player = serializers.CharField(source="player_name")


class AllTimeRowOut(Output):
    rank = serializers.IntegerField(help_text="By titles, then wins, then draws.")
    name = serializers.CharField(source="entry.name")
    player = serializers.CharField(source="entry.player_name")
    league = serializers.CharField(source="entry.league.slug", help_text="The last season that it played.")
    entry = serializers.IntegerField(source="entry.pk")
    seasons = serializers.IntegerField()
    titles = serializers.IntegerField()
    wins = serializers.IntegerField()
    draws = serializers.IntegerField()
    losses = serializers.IntegerField()


class SeriesOut(Output):
    seasons = SeasonOut(many=True, help_text="Those that you may see, oldest first. Only they count below.")
    hall_of_fame = TitleOut(many=True, help_text="Newest first.")
    all_time = AllTimeRowOut(many=True, help_text="The first 100. `all-time/` lists them all.")
