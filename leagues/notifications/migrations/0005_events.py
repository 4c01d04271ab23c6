from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0004_farewells"),
        ("seasons", "0018_farewells_are_told_once"),
        ("accounts", "0003_ask_subscribers_to_confirm"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            "Event",
            [
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="events"),
                ),
                ("league", models.ForeignKey("seasons.league", models.CASCADE, null=True, related_name="+")),
                ("kind", models.CharField(max_length=40)),
                ("details", models.JSONField()),
                ("at", models.DateTimeField(db_index=True)),
                ("is_read", models.BooleanField(default=False)),
            ],
        ),
        migrations.RenameField("letter", "event", "kind"),
        migrations.AddField(
            "letter",
            "event",
            models.ForeignKey("notifications.event", models.CASCADE, null=True, related_name="+"),
        ),
    ]
