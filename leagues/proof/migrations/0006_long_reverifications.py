from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("proof", "0005_jobs_know_their_wait"),
    ]

    operations = [
        migrations.CreateModel(
            name="LongReverification",
            fields=[],
            options={
                "verbose_name": "long re-verification",
                "proxy": True,
                "indexes": [],
                "constraints": [],
            },
            bases=("proof.reverification",),
        ),
        migrations.AddField(
            model_name="reverification",
            name="is_long",
            field=models.BooleanField(default=False, help_text="Its present step is left to a lab worker."),
        ),
    ]
