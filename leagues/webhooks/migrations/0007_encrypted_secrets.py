from collections.abc import Callable
from typing import Any

from django.db import migrations, models

from leagues.encryption import EncryptedText, decrypt, encrypt


def rewriting(change: Callable[[str], str]) -> Any:
    def rewrite(apps: Any, _schema_editor: Any) -> None:
        webhooks = apps.get_model("webhooks", "Webhook").objects
        for pk, url, secret in list(webhooks.values_list("pk", "url", "secret")):
            webhooks.filter(pk=pk).update(url=change(url), secret=change(secret))

    return rewrite


class Migration(migrations.Migration):
    dependencies = [("webhooks", "0006_hear_of_matchdays_and_voids")]

    operations = [
        migrations.AlterField("webhook", "secret", models.TextField()),
        migrations.RunPython(rewriting(encrypt), rewriting(decrypt)),
        migrations.SeparateDatabaseAndState(
            state_operations=[
                migrations.AlterField("webhook", name, EncryptedText()) for name in ("url", "secret")
            ]
        ),
    ]
