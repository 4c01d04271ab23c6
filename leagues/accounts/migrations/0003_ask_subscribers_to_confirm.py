from typing import Any

from django.db import migrations


def ask(apps: Any, _schema_editor: Any) -> None:
    """Their news stops until they confirm, so they are mailed a link. Everyone else is asked on the site."""
    addresses = apps.get_model("account", "EmailAddress").objects
    mails = apps.get_model("accounts", "LinkMail").objects
    subscriptions = apps.get_model("notifications", "Subscription").objects
    for each in (
        subscriptions.filter(player__is_active=True).exclude(player__email="").select_related("player")
    ):
        address = addresses.get_or_create(user=each.player, email=each.player.email.lower(), primary=True)[0]
        mails.create(email=each.player.email, confirms=address, site=each.site, language=each.language)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0002_confirming_addresses"), ("notifications", "0004_farewells")]

    operations = [migrations.RunPython(ask, migrations.RunPython.noop)]
