from typing import Any

import django.db.models.deletion
from django.db import migrations, models


def name_the_league(apps: Any, schema_editor: Any) -> None:
    letters = apps.get_model("notifications", "Letter").objects
    for stage, league, number in set(letters.values_list("stage", "stage__league", "stage__number")):
        letters.filter(stage=stage).update(league=league, details={"stage": number})
    # PostgreSQL alters no table that has checks still deferred.
    schema_editor.connection.check_constraints()


def league_field(**options: Any) -> Any:
    cascade = django.db.models.deletion.CASCADE
    return models.ForeignKey("seasons.league", cascade, related_name="+", db_index=False, **options)


class Migration(migrations.Migration):
    dependencies = [("notifications", "0001_initial"), ("seasons", "0001_initial")]

    operations = [
        migrations.AddField("letter", "league", league_field(null=True)),
        migrations.AddField(
            "letter",
            "details",
            models.JSONField(
                default=dict, help_text="Those of the record's details that are a number or a text."
            ),
            preserve_default=False,
        ),
        migrations.RunPython(name_the_league),
        migrations.AlterField("letter", "league", league_field()),
        migrations.RemoveField("letter", "stage"),
        migrations.AlterField(
            "letter",
            "event",
            models.CharField(max_length=40, help_text="The action of the trail record that brought it."),
        ),
    ]
