from typing import Any

import django.contrib.auth.validators
from django.db import migrations

import leagues.players.fields
import leagues.players.models
from leagues.names import keys_with_twins


def rekey(apps: Any, schema_editor: Any) -> None:
    """No username changes. Of those that now compare equal, one takes the key and the rest are its twins."""
    players = apps.get_model("players", "Player").objects.using(schema_editor.connection.alias)
    rows = list(
        players.exclude(username_key=None).order_by("pk").values_list("pk", "username", "username_key")
    )
    for (pk, _username, old), new in zip(rows, keys_with_twins([row[1] for row in rows]), strict=True):
        if new != old:
            players.filter(pk=pk).update(username_key=new)


class Migration(migrations.Migration):
    dependencies = [("players", "0001_initial")]

    operations = [
        migrations.AlterField(
            "player",
            "username",
            leagues.players.fields.ErasableName(
                max_length=150,
                null=True,
                unique=True,
                validators=[
                    django.contrib.auth.validators.UnicodeUsernameValidator(),
                    leagues.players.models.validate_public_name,
                ],
                verbose_name="username",
            ),
        ),
        migrations.RunPython(rekey),
    ]
