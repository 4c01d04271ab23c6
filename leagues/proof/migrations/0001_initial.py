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
            name="Reverification",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "generation",
                    models.PositiveSmallIntegerField(
                        help_text="The stage's, when the re-verification began."
                    ),
                ),
                ("trail_length", models.PositiveIntegerField(help_text="The trail is checked this far.")),
                ("trail_head", models.CharField(max_length=64)),
                (
                    "stored",
                    models.PositiveIntegerField(help_text="The stage's matches, superseded ones included."),
                ),
                (
                    "sample",
                    models.PositiveIntegerField(help_text="How many to replay; empty for all.", null=True),
                ),
                ("seed", models.BigIntegerField(help_text="Draws the sample.", null=True)),
                ("started_at", models.DateTimeField()),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("agrees", "Agrees"),
                            ("differs", "Differs"),
                            ("incomplete", "Incomplete"),
                            ("overtaken", "Overtaken"),
                            ("failed", "Failed"),
                        ],
                        db_index=True,
                        default="running",
                        max_length=20,
                    ),
                ),
                (
                    "step",
                    models.CharField(
                        choices=[
                            ("trail", "Trail"),
                            ("lineup", "Lineup"),
                            ("standings", "Standings"),
                            ("use_counts", "Use Counts"),
                            ("results", "Results"),
                        ],
                        default="trail",
                        max_length=20,
                    ),
                ),
                (
                    "position",
                    models.PositiveIntegerField(default=0, help_text="How far through its step it is."),
                ),
                ("leased", models.BooleanField(default=False)),
                ("attempts", models.PositiveSmallIntegerField(default=0, help_text="At the present chunk.")),
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="When the sweep gives up on the last message, or on the lease."
                    ),
                ),
                ("error", models.TextField(blank=True)),
                ("differences", models.PositiveIntegerField(default=0)),
                (
                    "skipped",
                    models.PositiveIntegerField(default=0, help_text="Matches too long for the referee."),
                ),
                (
                    "findings",
                    models.JSONField(
                        default=list, help_text="The first of each kind; the counts have them all."
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="reverifications",
                        to="seasons.stage",
                    ),
                ),
                (
                    "started_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name": "re-verification",
                "constraints": [
                    models.UniqueConstraint(
                        condition=models.Q(("state", "running")),
                        fields=("stage",),
                        name="one_running_reverification_per_stage",
                    )
                ],
            },
        ),
    ]
