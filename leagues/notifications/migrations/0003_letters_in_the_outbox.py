import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("notifications", "0002_letters_of_any_record"),
    ]

    operations = [
        migrations.AlterField(
            model_name="letter",
            name="due_at",
            field=models.DateTimeField(
                db_index=True,
                default=django.utils.timezone.now,
                help_text="The next attempt, or the end of this one's lease. Empty once it is settled.",
                null=True,
            ),
        ),
    ]
