from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("seasons", "0009_hold_after_a_change"),
    ]

    operations = [
        migrations.RemoveField(
            model_name="stage",
            name="woken_at",
        ),
    ]
