from typing import Any

from django.db import migrations, models


def group_as_the_trail_did(apps: Any, _editor: Any) -> None:
    """Guests stay the people that they were. The trail knows each by the id of their first entry."""
    entries, records = apps.get_model("seasons", "Entry").objects, apps.get_model("audit", "Record").objects
    for details in records.filter(action="entry.created").values_list("details", flat=True).iterator():
        if details["guest"] not in (None, details["entry"]):
            entries.filter(pk=details["entry"]).update(same_guest_as=details["guest"])


class Migration(migrations.Migration):
    dependencies = [("seasons", "0007_freeze_the_plan_apart")]

    operations = [
        migrations.AddField(
            model_name="entry",
            name="former_names",
            field=models.JSONField(
                default=list, help_text="The keys of its guest's names before corrections."
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="guest_at_locks",
            field=models.JSONField(
                default=list,
                help_text="Its guest's id in each stage that locked before it was last regrouped.",
            ),
        ),
        migrations.AddField(
            model_name="entry",
            name="same_guest_as",
            field=models.PositiveBigIntegerField(
                help_text="Its guest's first entry, if that is another.", null=True
            ),
        ),
        migrations.RunPython(group_as_the_trail_did),
    ]
