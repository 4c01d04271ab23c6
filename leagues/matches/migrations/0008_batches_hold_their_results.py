from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0007_jobs_choose_their_queue"),
    ]

    operations = [
        migrations.AddField(
            model_name="batch",
            name="packed_results",
            field=models.BinaryField(default=b"", help_text="Emptied likewise."),
        ),
        migrations.AlterField(
            model_name="batch",
            name="packed_pairs",
            field=models.BinaryField(help_text="Emptied once its matchday has finished."),
        ),
    ]
