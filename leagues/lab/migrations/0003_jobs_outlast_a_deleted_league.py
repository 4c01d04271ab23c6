import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("lab", "0002_lab_jobs_are_jobs"),
        ("seasons", "0012_matchdays"),
    ]

    operations = [
        migrations.AlterField(
            model_name="labjob",
            name="league",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="seasons.league"
            ),
        ),
    ]
