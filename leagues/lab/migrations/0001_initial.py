import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("seasons", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Job",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("gauntlet", "Gauntlet"),
                            ("counter", "Counter search"),
                            ("balance", "Balance report"),
                        ],
                        max_length=20,
                    ),
                ),
                ("game", models.CharField(max_length=20)),
                ("rules_version", models.PositiveSmallIntegerField()),
                ("language", models.CharField(help_text="Of `reason`.", max_length=10)),
                ("request", models.JSONField()),
                (
                    "field",
                    models.JSONField(
                        help_text="A gauntlet's stage, copied so that a worker reads no sheet.", null=True
                    ),
                ),
                ("result", models.JSONField(null=True)),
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
                ("played", models.BigIntegerField(default=0, help_text="Matches so far.")),
                ("total", models.BigIntegerField(help_text="The most matches that it will play.")),
                (
                    "failure",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("out_of_time", "The job ran out of time. Ask for fewer matches."),
                            (
                                "counter_search_off",
                                "This league's organisers have turned the counter search off.",
                            ),
                            ("refused", "The lab cannot work with these sheets and rules."),
                            ("broken", "The job stopped on every try. Tell the site's operator."),
                        ],
                        max_length=30,
                    ),
                ),
                ("reason", models.TextField(blank=True, help_text="The game's own words, if it refused.")),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="When the sweep gives up on the last message, or on the lease."
                    ),
                ),
                ("created_at", models.DateTimeField(db_index=True)),
                ("started_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "league",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="seasons.league",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="lab_jobs",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
    ]
