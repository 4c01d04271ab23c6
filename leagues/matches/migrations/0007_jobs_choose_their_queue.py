from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0006_ruling_jobs"),
    ]

    operations = [
        migrations.AddField(
            model_name="rulingjob",
            name="is_long",
            field=models.BooleanField(default=False, help_text="Its present step is left to a lab worker."),
        ),
    ]
