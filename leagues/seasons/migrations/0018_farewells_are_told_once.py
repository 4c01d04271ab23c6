from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("seasons", "0017_moderation")]

    operations = [
        migrations.AddField(
            "farewell",
            "is_told",
            models.BooleanField(default=False, db_index=True, help_text="It is in its player's news."),
        )
    ]
