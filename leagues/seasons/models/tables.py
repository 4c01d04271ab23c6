from django.db import models

from engine.stages import StageRow
from leagues.seasons.models.entries import Entry
from leagues.seasons.models.leagues import League
from leagues.seasons.models.lineups import Place
from leagues.seasons.models.stages import Stage


class Standing(models.Model):
    """A row of a finished stage's table. A ruling rewrites them all."""

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="standings", db_index=False)
    position = models.PositiveIntegerField(help_text="The row's number, counted through every group.")
    place = models.OneToOneField(Place, models.PROTECT, related_name="standing")
    row = models.JSONField()
    rating = models.FloatField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stage", "position"], name="one_row_per_position")]

    def __str__(self) -> str:
        return f"{self.row['rank']}. {self.place}"

    @property
    def stage_row(self) -> StageRow:
        return StageRow(**self.row)


class OverallStanding(models.Model):
    """A row of a league's table over its finished stages."""

    league = models.ForeignKey(League, models.PROTECT, related_name="overall_standings", db_index=False)
    position = models.PositiveIntegerField()
    entry = models.OneToOneField(Entry, models.PROTECT, related_name="overall_standing")
    row = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["league", "position"], name="one_overall_row_per_position")
        ]

    def __str__(self) -> str:
        return f"{self.row['rank']}. {self.entry}"
