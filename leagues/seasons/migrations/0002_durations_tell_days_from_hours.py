from typing import Any

from django.db import migrations, models
from django.utils.duration import duration_iso_string


def write_in_iso_8601(apps: Any, schema_editor: Any) -> None:
    """Exactly as the API and the trail wrote each one, so that its bundle still agrees with its trail."""
    stages = apps.get_model("seasons", "Stage").objects.using(schema_editor.connection.alias)
    for length in set(stages.exclude(length=None).values_list("length", flat=True)):
        stages.filter(length=length).update(duration=duration_iso_string(length))


class Migration(migrations.Migration):
    dependencies = [("seasons", "0001_initial")]

    operations = [
        migrations.RenameField("stage", "duration", "length"),
        migrations.AddField(
            "stage",
            "duration",
            models.CharField(
                help_text="In ISO 8601. Sets the deadline when the stage opens.", max_length=40, null=True
            ),
        ),
        migrations.RunPython(write_in_iso_8601),
        migrations.RemoveField("stage", "length"),
    ]
