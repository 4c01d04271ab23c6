from itertools import groupby
from typing import Any

from django.db import migrations
from django.db.models import F


def give_each_a_matchday(apps: Any, _schema_editor: Any) -> None:
    stages, matchday = apps.get_model("seasons", "Stage").objects, apps.get_model("seasons", "Matchday")
    stages.filter(state="finished").update(settled=F("planned"), standing=F("total"))
    locked = stages.exclude(locked_at=None).values(
        "opened_at", "deadline", "locked_at", "dice", stage_id=F("pk")
    )
    matchday.objects.bulk_create((matchday(number=1, **each) for each in locked), 500)


def add_up_uses(apps: Any, _schema_editor: Any) -> None:
    """Give each place what its sheet had earned in the stages before."""
    place, counts = apps.get_model("seasons", "Place"), apps.get_model("seasons", "UseCount").objects
    for league in apps.get_model("seasons", "League").objects.all():
        tallies: dict[int, list[Any]] = {}
        rows = counts.filter(place__stage__league=league).order_by("pk")
        for pk, *tally in rows.values_list("place", "label", "firings", "matches"):
            tallies.setdefault(pk, []).append(tally)
        places = list(place.objects.filter(stage__league=league).order_by("entry", "stage__number"))
        for _entry, own in groupby(places, lambda each: each.entry_id):
            _add_up(own, tallies, has_wear=league.game == "mech")
        place.objects.bulk_update([each for each in places if each.earlier], ["earlier"], 500)


def _add_up(places: Any, tallies: dict[int, list[Any]], *, has_wear: bool) -> None:
    totals: dict[str, list[int]] = {}
    kinds: dict[str, str] = {}
    for place in places:
        if not has_wear:  # A skill keeps its uses while it keeps its label and its kind.
            old, kinds = kinds, {skill["label"]: skill["skill"] for skill in place.sheet["skills"]}
            totals = {
                label: totals[label] if old.get(label) == kinds[label] else [0, 0, 0] for label in kinds
            }
        place.earlier = [[label, *total] for label, total in totals.items()]
        for label, firings, matches in (
            tallies.get(place.pk, ()) if has_wear or not place.disqualified else ()
        ):
            before = totals.get(label, [0, 0, 0])
            totals[label] = [before[0] + firings, before[1] + matches, before[2] + bool(firings)]


class Migration(migrations.Migration):
    dependencies = [("seasons", "0012_matchdays")]

    operations = [
        migrations.RunPython(give_each_a_matchday, migrations.RunPython.noop),
        migrations.RunPython(add_up_uses, migrations.RunPython.noop),
    ]
