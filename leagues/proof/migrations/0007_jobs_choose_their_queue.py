from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [
        ("proof", "0006_long_reverifications"),
    ]

    operations = [
        migrations.DeleteModel(name="LongReverification"),
    ]
