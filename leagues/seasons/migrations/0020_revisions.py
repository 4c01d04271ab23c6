from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("seasons", "0019_matches_have_weights"),
    ]

    operations = [
        migrations.AddField(
            model_name="league",
            name="revision",
            field=models.UUIDField(
                help_text="Renewed when its pages change and no record says so.", null=True
            ),
        ),
    ]
