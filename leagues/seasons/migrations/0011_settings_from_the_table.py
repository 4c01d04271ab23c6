from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("seasons", "0010_stages_have_jobs"),
    ]

    operations = [
        migrations.AlterField(
            model_name="league",
            name="approval",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterField(
            model_name="league",
            name="capacity",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AlterField(
            model_name="league",
            name="counter_search",
            field=models.BooleanField(default=True),
        ),
        migrations.AlterField(
            model_name="league",
            name="description",
            field=models.TextField(default=""),
        ),
        migrations.AlterField(
            model_name="league",
            name="entry_open",
            field=models.BooleanField(default=True),
        ),
        migrations.AlterField(
            model_name="league",
            name="overall",
            field=models.CharField(default="", max_length=20),
        ),
        migrations.AlterField(
            model_name="league",
            name="rules",
            field=models.JSONField(default=dict),
        ),
        migrations.AlterField(
            model_name="league",
            name="visibility",
            field=models.CharField(default="public", max_length=20),
        ),
        migrations.AlterField(
            model_name="stage",
            name="budget",
            field=models.PositiveIntegerField(null=True),
        ),
        migrations.AlterField(
            model_name="stage",
            name="name",
            field=models.CharField(default="", max_length=120),
        ),
        migrations.AlterField(
            model_name="stage",
            name="opens_at",
            field=models.DateTimeField(null=True),
        ),
        migrations.AlterField(
            model_name="stage",
            name="seeds",
            field=models.JSONField(default=list),
        ),
    ]
