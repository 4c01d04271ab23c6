from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("seasons", "0018_farewells_are_told_once"),
    ]

    operations = [
        migrations.AddField(
            model_name="stage",
            name="weight",
            field=models.PositiveIntegerField(
                default=1,
                help_text="What each of those counts for in the quota: the most at any of its locks.",
            ),
        ),
    ]
