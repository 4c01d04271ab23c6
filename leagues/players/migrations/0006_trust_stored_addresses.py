from typing import Any

from django.db import migrations, models


def trust(apps: Any, _schema_editor: Any) -> None:
    """Else whoever had already forgotten their password could neither confirm nor reset."""
    apps.get_model("players", "Player").objects.exclude(email="").update(email_is_trusted=True)


class Migration(migrations.Migration):
    dependencies = [
        ("players", "0005_scopes_and_second_factor"),
    ]

    operations = [
        migrations.AddField(
            model_name="player",
            name="email_is_trusted",
            field=models.BooleanField(
                default=False,
                editable=False,
                help_text="It gets reset links, though nobody was asked to confirm it.",
            ),
        ),
        migrations.RunPython(trust, migrations.RunPython.noop),
    ]
