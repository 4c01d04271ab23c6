from typing import Any

from django.db import migrations


def hear_of_matchdays_and_voids(apps: Any, _schema_editor: Any) -> None:
    """A webhook that announces results must announce a matchday's too, and that one was taken back."""
    for webhook in apps.get_model("webhooks", "Webhook").objects.all():
        if "stage.finished" in webhook.events:
            webhook.events += [
                each for each in ("matchday.finished", "stage.voided") if each not in webhook.events
            ]
            webhook.save(update_fields=["events"])


class Migration(migrations.Migration):
    dependencies = [("webhooks", "0005_go_with_a_deleted_league")]

    operations = [migrations.RunPython(hear_of_matchdays_and_voids, migrations.RunPython.noop)]
