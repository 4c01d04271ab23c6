from typing import Any

from django.db import migrations


def settle_the_finished(apps: Any, _editor: Any) -> None:
    jobs = apps.get_model("proof", "Reverification").objects
    jobs.exclude(outcome="running").update(state="done")
    jobs.filter(outcome="failed").update(state="failed")


class Migration(migrations.Migration):
    """Apart from the last, since PostgreSQL makes no index on a table whose rows have just changed."""

    dependencies = [("proof", "0003_reverifications_are_jobs")]

    operations = [migrations.RunPython(settle_the_finished)]
