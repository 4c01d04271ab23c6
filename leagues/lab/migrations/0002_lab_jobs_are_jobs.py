from django.db import migrations, models

import leagues.jobs.rows


class Migration(migrations.Migration):
    dependencies = [("lab", "0001_initial")]

    operations = [
        migrations.RenameModel("Job", "LabJob"),
        migrations.AlterField(
            model_name="labjob",
            name="attempts",
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.AlterField(
            model_name="labjob",
            name="due_at",
            field=models.DateTimeField(
                default=leagues.jobs.rows.resend_time,
                help_text="When the sweep gives up on the last message, or on the lease.",
            ),
        ),
    ]
