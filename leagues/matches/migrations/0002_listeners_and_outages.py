from typing import Any

import django.db.models.deletion
from django.db import migrations, models
from django.utils import timezone


def note_the_upgrade(apps: Any, _editor: Any) -> None:
    """A site with players has been served, so a deadline that passes before it is served again is missed."""
    if apps.get_model("players", "Player").objects.exists():
        times = dict.fromkeys(["since", "heard_until", "seen_at", "ended_at"], timezone.now())
        apps.get_model("matches", "Listener").objects.create(**times)


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Listener",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "address",
                    models.TextField(blank=True, help_text="Its machine and port, while it holds them."),
                ),
                ("since", models.DateTimeField()),
                (
                    "heard_until",
                    models.DateTimeField(help_text="It has read every request that arrived before this."),
                ),
                (
                    "waiting",
                    models.JSONField(
                        default=dict, help_text="By league's slug, when the oldest unanswered change arrived."
                    ),
                ),
                ("seen_at", models.DateTimeField(help_text="Its last report.")),
                (
                    "missed_at",
                    models.DateTimeField(
                        help_text="When a sweep found that it had fallen silent.", null=True
                    ),
                ),
                ("ended_at", models.DateTimeField(help_text="It took no request after this.", null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Outage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "league",
                    models.CharField(blank=True, help_text="A slug; empty for every league.", max_length=60),
                ),
                ("began_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField()),
                (
                    "listener",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="outages",
                        to="matches.listener",
                    ),
                ),
            ],
        ),
        migrations.RunPython(note_the_upgrade, migrations.RunPython.noop),
    ]
