from itertools import groupby
from typing import Any

from django.db import migrations

from leagues.names import keys_with_twins


def rekey(apps: Any, schema_editor: Any) -> None:
    """No name changes. Of those that now compare equal, one takes the key and the rest are its twins."""
    entries = apps.get_model("seasons", "Entry").objects.using(schema_editor.connection.alias)
    rows = (
        entries.exclude(name_key=None)
        .order_by("league", "pk")
        .values_list("league", "pk", "name", "name_key")
    )
    for _league, found in groupby(rows, key=lambda row: row[0]):
        _leagues, ids, names, keys = zip(*found, strict=True)
        for pk, old, new in zip(ids, keys, keys_with_twins(names), strict=True):
            if new != old:
                entries.filter(pk=pk).update(name_key=new)


class Migration(migrations.Migration):
    dependencies = [("seasons", "0004_bars")]

    operations = [migrations.RunPython(rekey)]
