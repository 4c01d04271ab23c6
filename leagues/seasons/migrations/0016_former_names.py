from typing import Any

from django.db import migrations
from django.db.models import F

from leagues.names import name_key


def keep_former_names(apps: Any, schema_editor: Any) -> None:
    FormerName, Place = (apps.get_model("seasons", name) for name in ("FormerName", "Place"))
    renamed = Place.objects.exclude(name=F("entry__name")).values_list("entry__league", "entry", "name")
    FormerName.objects.bulk_create(
        (
            FormerName(league_id=league, entry_id=entry, name_key=name_key(name))
            for league, entry, name in renamed
        ),
        batch_size=500,
        ignore_conflicts=True,
    )


class Migration(migrations.Migration):
    dependencies = [("seasons", "0015_hills")]
    operations = [migrations.RunPython(keep_former_names, migrations.RunPython.noop)]
