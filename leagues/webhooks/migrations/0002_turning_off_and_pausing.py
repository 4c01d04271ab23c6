from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("webhooks", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="delivery",
            name="deferrals",
            field=models.PositiveSmallIntegerField(
                default=0, help_text="Attempts that met a rate limit, and so do not count against it."
            ),
        ),
        migrations.AddField(
            model_name="webhook",
            name="quiet_until",
            field=models.DateTimeField(help_text="Its receiver asked for nothing before this.", null=True),
        ),
        migrations.AddField(
            model_name="webhook",
            name="turned_off_for",
            field=models.CharField(
                blank=True,
                choices=[
                    ("gone", "Its receiver says that it is gone. Give it a new URL, or delete it."),
                    ("unauthorised", "Discord does not accept its URL. Give it a new one, or delete it."),
                    (
                        "orphaned",
                        "Whoever gave its URL is no longer an organiser. Take it over, or delete it.",
                    ),
                ],
                max_length=20,
            ),
        ),
    ]
