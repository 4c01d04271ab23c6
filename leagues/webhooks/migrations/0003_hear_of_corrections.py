from typing import Any

from django.db import migrations


def hear_of_corrections(apps: Any, _schema_editor: Any) -> None:
    """A webhook that announces results must announce their corrections too."""
    for webhook in apps.get_model("webhooks", "Webhook").objects.all():
        if "stage.finished" in webhook.events and "stage.corrected" not in webhook.events:
            webhook.events.append("stage.corrected")
            webhook.save(update_fields=["events"])


class Migration(migrations.Migration):
    dependencies = [
        ("webhooks", "0002_turning_off_and_pausing"),
    ]

    operations = [
        migrations.RunPython(hear_of_corrections, migrations.RunPython.noop),
    ]
