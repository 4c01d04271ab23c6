from typing import Any

from django.db import migrations, models


def part_chosen_from_frozen(apps: Any, _editor: Any) -> None:
    """A lock wrote its defaults over what the organiser chose, which the trail still has."""
    stages, records = apps.get_model("seasons", "Stage").objects, apps.get_model("audit", "Record").objects
    for stage in stages.exclude(locked_at=None).select_related("league").iterator():
        stage.frozen_plan = stage.plan_settings
        trail = records.filter(trail=stage.league.trail_id, action__in=["league.created", "stage.changed"])
        for action, details in trail.order_by("number").values_list("action", "details"):
            if action == "league.created":
                stage.plan_settings = details["stages"][stage.number - 1]["plan_settings"]
            elif details["stage"] == stage.number and "plan_settings" in details["changes"]:
                stage.plan_settings = details["changes"]["plan_settings"]["new"]
        stage.save(update_fields=["frozen_plan", "plan_settings"])


class Migration(migrations.Migration):
    dependencies = [("seasons", "0006_doubts"), ("audit", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="stage",
            name="frozen_plan",
            field=models.JSONField(
                help_text="The plan at its lock, with defaults and the method.", null=True
            ),
        ),
        migrations.AlterField(
            model_name="stage",
            name="plan_settings",
            field=models.JSONField(
                default=dict, help_text="Format and standings, as far as they were chosen."
            ),
        ),
        migrations.RunPython(part_chosen_from_frozen),
    ]
