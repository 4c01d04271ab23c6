from typing import Any

import django.db.models.deletion
from django.db import migrations, models

import leagues.jobs.rows


def start_the_jobs(apps: Any, _editor: Any) -> None:
    """For the stages that were playing, or waiting to be rated."""
    stages = apps.get_model("seasons", "Stage").objects
    for name, owed in [
        ("Advance", stages.filter(state="playing")),
        ("Rating", stages.filter(state="finished", statistics__isnull=True)),
    ]:
        job = apps.get_model("matches", name)
        job.objects.bulk_create(job(stage_id=pk) for pk in owed.values_list("pk", flat=True))


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0002_listeners_and_outages"),
        ("seasons", "0010_stages_have_jobs"),
    ]

    operations = [
        migrations.CreateModel(
            name="Advance",
            fields=[
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="waiting",
                        max_length=20,
                    ),
                ),
                ("attempts", models.PositiveIntegerField(default=0)),
                (
                    "due_at",
                    models.DateTimeField(
                        default=leagues.jobs.rows.resend_time,
                        help_text="When the sweep gives up on the last message, or on the lease.",
                    ),
                ),
                (
                    "stage",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="seasons.stage",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Rating",
            fields=[
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        db_index=True,
                        default="waiting",
                        max_length=20,
                    ),
                ),
                ("attempts", models.PositiveIntegerField(default=0)),
                (
                    "due_at",
                    models.DateTimeField(
                        default=leagues.jobs.rows.resend_time,
                        help_text="When the sweep gives up on the last message, or on the lease.",
                    ),
                ),
                (
                    "stage",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="seasons.stage",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AlterField(
            model_name="batch",
            name="attempts",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="batch",
            name="due_at",
            field=models.DateTimeField(
                default=leagues.jobs.rows.resend_time,
                help_text="When the sweep gives up on the last message, or on the lease.",
            ),
        ),
        migrations.AlterField(
            model_name="batch",
            name="state",
            field=models.CharField(
                choices=[
                    ("waiting", "Waiting"),
                    ("running", "Running"),
                    ("done", "Done"),
                    ("failed", "Failed"),
                    ("cancelled", "Cancelled"),
                ],
                db_index=True,
                default="waiting",
                max_length=20,
            ),
        ),
        migrations.RunPython(start_the_jobs),
    ]
