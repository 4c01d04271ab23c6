from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("notifications", "0006_an_event_for_each_letter")]

    operations = [
        *(migrations.RemoveField("letter", name) for name in ("league", "kind", "details", "happened_at")),
        migrations.RemoveField("subscription", "last_farewell"),
        migrations.AlterField(
            "letter", "event", models.ForeignKey("notifications.event", models.CASCADE, related_name="+")
        ),
    ]
