from typing import Any

from django.db import migrations


def log_bans(apps: Any, _schema_editor: Any) -> None:
    """An account that an admin had deactivated is suspended, so that it can be reinstated and sits out."""
    action = apps.get_model("moderation", "Action")
    banned = apps.get_model("players", "Player").objects.filter(is_active=False, deleted_at=None)
    action.objects.bulk_create(action(kind="suspend", player=player, by_an_admin=True) for player in banned)


class Migration(migrations.Migration):
    dependencies = [("moderation", "0001_moderation")]

    operations = [migrations.RunPython(log_bans, migrations.RunPython.noop)]
