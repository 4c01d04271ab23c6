import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="ResetMail",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "due_at",
                    models.DateTimeField(
                        db_index=True,
                        default=django.utils.timezone.now,
                        help_text="The next attempt, or the end of this one's lease. Empty once it is settled.",
                        null=True,
                    ),
                ),
                ("email", models.EmailField(max_length=254)),
                ("site", models.TextField(help_text="Links start with it.")),
                ("language", models.CharField(max_length=10)),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
