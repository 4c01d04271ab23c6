from typing import Any

from django.db import migrations
from django.db.models import F


def make_events(apps: Any, _schema_editor: Any) -> None:
    events = apps.get_model("notifications", "Event").objects
    for letter in (
        apps.get_model("notifications", "Letter").objects.select_related("subscription").order_by("pk")
    ):
        letter.event = events.create(
            player_id=letter.subscription.player_id,
            league_id=letter.league_id,
            kind="sheet.illegal" if letter.kind == "stage.rechecked" else letter.kind,
            details=letter.details,
            at=letter.happened_at,
        )
        letter.save(update_fields=["event"])
    farewells = apps.get_model("seasons", "Farewell").objects
    farewells.filter(pk__lte=F("player__subscription__last_farewell")).update(is_told=True)


class Migration(migrations.Migration):
    dependencies = [("notifications", "0005_events")]

    operations = [migrations.RunPython(make_events)]
