import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("seasons", "0011_settings_from_the_table"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Farewell",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("league", models.CharField(help_text="Its name.", max_length=120)),
                ("game", models.CharField(max_length=20)),
                ("rules", models.JSONField()),
                ("name", models.TextField(help_text="The entry's.")),
                ("text", models.TextField(blank=True, help_text="Empty if somebody else sent it.")),
                ("at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="FormerSheet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.TextField()),
                ("carried_over", models.BooleanField()),
                ("sheet", models.JSONField()),
                ("matchday", models.PositiveSmallIntegerField()),
                ("earlier", models.JSONField()),
            ],
        ),
        migrations.CreateModel(
            name="Matchday",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("opened_at", models.DateTimeField()),
                ("deadline", models.DateTimeField(null=True)),
                ("locked_at", models.DateTimeField()),
                ("dice", models.JSONField(null=True)),
            ],
            options={
                "ordering": ["number"],
            },
        ),
        migrations.CreateModel(
            name="Void",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("matchday", models.PositiveSmallIntegerField()),
                ("reason", models.TextField()),
                ("made_at", models.DateTimeField()),
                ("generation", models.PositiveSmallIntegerField(help_text="The stage's, until then.")),
                (
                    "stored",
                    models.PositiveIntegerField(help_text="Its matches are among the stage's first so many."),
                ),
                ("rules", models.JSONField()),
                ("plan_settings", models.JSONField()),
                ("dice", models.JSONField(null=True)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.RemoveConstraint(
            model_name="absence",
            name="one_absence_per_entry",
        ),
        migrations.RemoveConstraint(
            model_name="usecount",
            name="one_count_per_skill",
        ),
        migrations.AddField(
            model_name="absence",
            name="matchday",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="league",
            name="archived",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="league",
            name="refit_points",
            field=models.PositiveIntegerField(default=2),
        ),
        migrations.AddField(
            model_name="place",
            name="earlier",
            field=models.JSONField(
                default=list, help_text="What that sheet had earned by then, skill by skill."
            ),
        ),
        migrations.AddField(
            model_name="place",
            name="matchday",
            field=models.PositiveSmallIntegerField(
                default=1,
                help_text="The one in which that sheet played; empty if only a voided one.",
                null=True,
            ),
        ),
        migrations.AddField(
            model_name="stage",
            name="house_rules",
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name="stage",
            name="is_removed",
            field=models.BooleanField(default=False, help_text="It is kept only for the sheets sent for it."),
        ),
        migrations.AddField(
            model_name="stage",
            name="last_matchday",
            field=models.PositiveSmallIntegerField(default=1, help_text="Known from its first lock."),
        ),
        migrations.AddField(
            model_name="stage",
            name="matchday",
            field=models.PositiveSmallIntegerField(
                default=1, help_text="The one that is open, being played or awaited; or else the last."
            ),
        ),
        migrations.AddField(
            model_name="stage",
            name="missed",
            field=models.JSONField(
                default=list, help_text="A lineup index, and the first and last round missed."
            ),
        ),
        migrations.AddField(
            model_name="stage",
            name="postponed",
            field=models.JSONField(
                default=dict, help_text="By matchday, its deadline and any new recurrence from then on."
            ),
        ),
        migrations.AddField(
            model_name="stage",
            name="recurrence",
            field=models.CharField(
                blank=True, help_text="Or this does, as in 'Sunday 20:00'.", max_length=120
            ),
        ),
        migrations.AddField(
            model_name="stage",
            name="settled",
            field=models.PositiveIntegerField(default=0, help_text="How many of those its table has seen."),
        ),
        migrations.AddField(
            model_name="stage",
            name="skip_dates",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="stage",
            name="standing",
            field=models.PositiveIntegerField(default=0, help_text="How many of those stand."),
        ),
        migrations.AddField(
            model_name="stage",
            name="times_voided",
            field=models.PositiveSmallIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="standing",
            name="form",
            field=models.CharField(
                blank=True, help_text="Its last results, if there are matchdays.", max_length=10
            ),
        ),
        migrations.AddField(
            model_name="standing",
            name="movement",
            field=models.IntegerField(help_text="The ranks that it gained in the last matchday.", null=True),
        ),
        migrations.AddField(
            model_name="submission",
            name="matchday",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AddField(
            model_name="usecount",
            name="matchday",
            field=models.PositiveSmallIntegerField(default=1),
        ),
        migrations.AlterField(
            model_name="absence",
            name="reason",
            field=models.CharField(
                choices=[
                    ("withdrawn", "It was withdrawn."),
                    ("not_approved", "No organiser has approved it."),
                    ("disqualified", "It was disqualified."),
                    ("no_sheet", "It has no sheet for this stage."),
                    ("illegal_sheet", "Its sheet is not legal under this stage's rules."),
                    ("not_qualified", "It did not qualify."),
                ],
                max_length=30,
            ),
        ),
        migrations.AlterField(
            model_name="place",
            name="carried_over",
            field=models.BooleanField(help_text="The submission was made for an earlier lock."),
        ),
        migrations.AlterField(
            model_name="place",
            name="seed",
            field=models.PositiveIntegerField(
                help_text="Empty once a replay or a void has left it out.", null=True
            ),
        ),
        migrations.AlterField(
            model_name="stage",
            name="dice",
            field=models.JSONField(
                help_text="Its present matchday's: a commitment from the opening, and seeds from the lock.",
                null=True,
            ),
        ),
        migrations.AlterField(
            model_name="stage",
            name="generation",
            field=models.PositiveSmallIntegerField(
                default=0, help_text="1 at its first lock; each ruling or void that reaches it adds 1."
            ),
        ),
        migrations.AlterField(
            model_name="stage",
            name="locked_at",
            field=models.DateTimeField(help_text="When its first matchday did.", null=True),
        ),
        migrations.AlterField(
            model_name="stage",
            name="opened_at",
            field=models.DateTimeField(help_text="When its present matchday did.", null=True),
        ),
        migrations.AlterField(
            model_name="stage",
            name="rules",
            field=models.JSONField(help_text="Every number, copied at its first lock.", null=True),
        ),
        migrations.AlterField(
            model_name="submission",
            name="stage",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="submissions",
                to="seasons.stage",
            ),
        ),
        migrations.AddIndex(
            model_name="submission",
            index=models.Index(fields=["stage", "matchday"], name="submissions_of_a_matchday"),
        ),
        migrations.AddConstraint(
            model_name="absence",
            constraint=models.UniqueConstraint(
                fields=("stage", "matchday", "entry", "at_lock"), name="one_absence_per_entry"
            ),
        ),
        migrations.AddConstraint(
            model_name="usecount",
            constraint=models.UniqueConstraint(
                fields=("place", "matchday", "label"), name="one_count_per_skill"
            ),
        ),
        migrations.AddField(
            model_name="farewell",
            name="player",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="farewells",
                to=settings.AUTH_USER_MODEL,
            ),
        ),
        migrations.AddField(
            model_name="formersheet",
            name="place",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="former_sheets",
                to="seasons.place",
            ),
        ),
        migrations.AddField(
            model_name="formersheet",
            name="submission",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT,
                related_name="former_sheets",
                to="seasons.submission",
            ),
        ),
        migrations.AddField(
            model_name="matchday",
            name="stage",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="matchdays",
                to="seasons.stage",
            ),
        ),
        migrations.AddField(
            model_name="void",
            name="stage",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="voids", to="seasons.stage"
            ),
        ),
        migrations.AddField(
            model_name="formersheet",
            name="void",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="sheets",
                to="seasons.void",
            ),
        ),
        migrations.AddConstraint(
            model_name="matchday",
            constraint=models.UniqueConstraint(fields=("stage", "number"), name="one_matchday_per_number"),
        ),
        migrations.AddIndex(
            model_name="formersheet",
            index=models.Index(fields=["place", "matchday"], name="former_sheets_of_a_place"),
        ),
    ]
