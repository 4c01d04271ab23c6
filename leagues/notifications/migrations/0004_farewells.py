import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0003_letters_in_the_outbox"),
        ("seasons", "0012_matchdays"),
    ]

    operations = [
        migrations.AddField(
            model_name="subscription",
            name="last_farewell",
            field=models.PositiveBigIntegerField(default=0, help_text="The last deleted league told of."),
        ),
        migrations.AlterField(
            model_name="letter",
            name="league",
            field=models.ForeignKey(
                db_index=False,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="+",
                to="seasons.league",
            ),
        ),
    ]
