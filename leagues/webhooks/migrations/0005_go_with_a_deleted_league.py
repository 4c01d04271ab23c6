import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("seasons", "0012_matchdays"),
        ("webhooks", "0004_deliveries_in_the_outbox"),
    ]

    operations = [
        migrations.AlterField(
            model_name="webhook",
            name="league",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="webhooks", to="seasons.league"
            ),
        ),
    ]
