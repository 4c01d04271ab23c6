from django.db import migrations, models

import leagues.jobs.rows


class Migration(migrations.Migration):
    dependencies = [("proof", "0002_findings_keep_their_words")]

    operations = [
        migrations.RemoveConstraint("reverification", "one_running_reverification_per_stage"),
        # Its index goes first, since the new `state` gets one of the same name.
        migrations.AlterField("reverification", "state", models.CharField(default="running", max_length=20)),
        migrations.RenameField("reverification", "state", "outcome"),
        migrations.RemoveField(
            model_name="reverification",
            name="leased",
        ),
        migrations.AddField(
            model_name="reverification",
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
        migrations.AlterField(
            model_name="reverification",
            name="attempts",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="reverification",
            name="due_at",
            field=models.DateTimeField(
                default=leagues.jobs.rows.resend_time,
                help_text="When the sweep gives up on the last message, or on the lease.",
            ),
        ),
        migrations.AlterField(
            model_name="reverification",
            name="outcome",
            field=models.CharField(
                choices=[
                    ("running", "Running"),
                    ("agrees", "Agrees"),
                    ("differs", "Differs"),
                    ("incomplete", "Incomplete"),
                    ("overtaken", "Overtaken"),
                    ("failed", "Failed"),
                ],
                default="running",
                max_length=20,
            ),
        ),
        migrations.AlterField(
            model_name="reverification",
            name="step",
            field=models.CharField(
                choices=[
                    ("trail", "Trail"),
                    ("results", "Results"),
                    ("lineup", "Lineup"),
                    ("standings", "Standings"),
                    ("use_counts", "Use Counts"),
                ],
                default="trail",
                max_length=20,
            ),
        ),
        migrations.AddConstraint(
            model_name="reverification",
            constraint=models.UniqueConstraint(
                condition=models.Q(("outcome", "running")),
                fields=("stage",),
                name="one_running_reverification_per_stage",
            ),
        ),
    ]
