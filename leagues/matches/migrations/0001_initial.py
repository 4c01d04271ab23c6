from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="Batch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "first_match",
                    models.BigIntegerField(
                        help_text="The id of its first match; the rest follow.", unique=True
                    ),
                ),
                ("size", models.PositiveIntegerField()),
                ("packed_pairs", models.BinaryField(help_text="Emptied once the matches are stored.")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("running", "Running"),
                            ("failed", "Failed"),
                            ("done", "Done"),
                        ],
                        db_index=True,
                        default="waiting",
                        max_length=20,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "due_at",
                    models.DateTimeField(
                        help_text="When the sweep gives up on the last message, or on the lease."
                    ),
                ),
                ("error", models.TextField(blank=True)),
            ],
            options={
                "verbose_name_plural": "batches",
            },
        ),
        migrations.CreateModel(
            name="Generation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("rules_version", models.PositiveSmallIntegerField()),
                ("entrants", models.PositiveIntegerField()),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Match",
            fields=[
                ("id", models.BigIntegerField(primary_key=True, serialize=False)),
                ("score_a", models.BigIntegerField()),
                ("score_b", models.BigIntegerField()),
                ("group", models.SmallIntegerField()),
                ("round", models.SmallIntegerField()),
                ("slot", models.SmallIntegerField()),
                ("generation", models.SmallIntegerField()),
                ("length", models.SmallIntegerField()),
            ],
            options={
                "verbose_name_plural": "matches",
            },
        ),
        migrations.CreateModel(
            name="Ruling",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("disqualify", "Disqualify"),
                            ("overrule", "Overrule"),
                            ("break_tie", "Break Tie"),
                            ("replay", "Replay"),
                            ("undo", "Undo"),
                        ],
                        max_length=20,
                    ),
                ),
                ("details", models.JSONField(help_text="Entries are named by id.")),
                ("reason", models.TextField()),
                ("made_at", models.DateTimeField()),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Sweep",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("at", models.DateTimeField()),
            ],
        ),
    ]
