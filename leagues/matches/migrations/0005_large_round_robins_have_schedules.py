import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("matches", "0004_jobs_know_their_wait"),
        ("seasons", "0018_farewells_are_told_once"),
    ]

    operations = [
        migrations.CreateModel(
            name="Schedule",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("first_match", models.BigIntegerField(unique=True)),
                ("size", models.PositiveIntegerField()),
                ("groups", models.JSONField(help_text="Each group's places, in seed order.")),
            ],
        ),
        migrations.AlterField(
            model_name="match",
            name="a",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="seasons.place",
            ),
        ),
        migrations.AlterField(
            model_name="match",
            name="b",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.DO_NOTHING,
                related_name="+",
                to="seasons.place",
            ),
        ),
        migrations.AddField(
            model_name="match",
            name="in_schedule",
            field=models.BooleanField(default=False, help_text="A schedule finds it, so no index needs to."),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("in_schedule", False)), fields=["a"], name="match_by_seat_a"
            ),
        ),
        migrations.AddIndex(
            model_name="match",
            index=models.Index(
                condition=models.Q(("in_schedule", False)), fields=["b"], name="match_by_seat_b"
            ),
        ),
        migrations.AddField(
            model_name="schedule",
            name="stage",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="schedules", to="seasons.stage"
            ),
        ),
    ]
