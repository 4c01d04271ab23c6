import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("audit", "0001_initial"),
        ("characters", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Stage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveSmallIntegerField()),
                ("name", models.CharField(max_length=120)),
                (
                    "plan_settings",
                    models.JSONField(
                        default=dict, help_text="Format and standings; defaults are added at lock."
                    ),
                ),
                (
                    "budget",
                    models.PositiveIntegerField(
                        help_text="Replaces the budget from this stage on.", null=True
                    ),
                ),
                (
                    "seeds",
                    models.JSONField(
                        default=list, help_text="Ids of the entries that the organiser seeds first."
                    ),
                ),
                ("opens_at", models.DateTimeField(help_text="It opens no sooner than this.", null=True)),
                ("deadline", models.DateTimeField(null=True)),
                (
                    "duration",
                    models.DurationField(help_text="Sets the deadline when the stage opens.", null=True),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "waiting"),
                            ("open", "open"),
                            ("playing", "playing"),
                            ("finished", "finished"),
                            ("cancelled", "cancelled"),
                        ],
                        db_index=True,
                        default="waiting",
                        max_length=20,
                    ),
                ),
                (
                    "hold",
                    models.CharField(
                        blank=True,
                        choices=[
                            (
                                "deadline_missed",
                                "The deadline passed while the stage was not running. An organiser can move it or lock.",
                            ),
                            (
                                "too_few_entrants",
                                "Too few entries had a sheet at the deadline. An organiser can move it.",
                            ),
                        ],
                        max_length=30,
                    ),
                ),
                ("opened_at", models.DateTimeField(null=True)),
                ("locked_at", models.DateTimeField(null=True)),
                ("finished_at", models.DateTimeField(null=True)),
                (
                    "rules",
                    models.JSONField(help_text="Every number, copied at lock and never changed.", null=True),
                ),
                ("rules_version", models.PositiveSmallIntegerField(null=True)),
                (
                    "dice",
                    models.JSONField(
                        help_text="A commitment from its opening; the seeds from its lock.", null=True
                    ),
                ),
                ("entrants", models.PositiveIntegerField(default=0, help_text="The size of the lineup.")),
                (
                    "total",
                    models.PositiveIntegerField(
                        default=0, help_text="The most matches to play; at the end, those that stand."
                    ),
                ),
                ("planned", models.PositiveIntegerField(default=0, help_text="Match ids handed out so far.")),
                (
                    "woken_at",
                    models.DateTimeField(
                        help_text="When a worker was last asked to advance or rate it.", null=True
                    ),
                ),
                (
                    "error",
                    models.CharField(
                        blank=True, help_text="Why the last try to advance it failed.", max_length=200
                    ),
                ),
                (
                    "generation",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="1 at lock; each ruling that reaches it adds 1."
                    ),
                ),
                (
                    "before_replay",
                    models.PositiveIntegerField(
                        default=0, help_text="Its first so many matches, which a replay replaced."
                    ),
                ),
                (
                    "tie_breaks",
                    models.JSONField(default=list, help_text="Those in force, as lineup indexes."),
                ),
                (
                    "passes",
                    models.JSONField(default=list, help_text="Byes and walkovers, with lineup indexes."),
                ),
                (
                    "statistics",
                    models.JSONField(
                        help_text="By group and skill; empty until the ratings job has run.", null=True
                    ),
                ),
            ],
            options={
                "ordering": ["league_id", "number"],
            },
        ),
        migrations.CreateModel(
            name="League",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "slug",
                    models.SlugField(
                        help_text="Never changes: receipts depend on it.", max_length=60, unique=True
                    ),
                ),
                ("name", models.CharField(max_length=120)),
                ("description", models.TextField(blank=True)),
                ("game", models.CharField(default="flipflop", max_length=20)),
                (
                    "rules",
                    models.JSONField(
                        default=dict, help_text="House rules, laid over the game's original ones."
                    ),
                ),
                ("levels", models.CharField(default="chosen", max_length=20)),
                ("use", models.CharField(default="stage", max_length=20)),
                ("between_stages", models.CharField(default="levels", max_length=20)),
                ("time_zone", models.CharField(default="UTC", max_length=60)),
                (
                    "visibility",
                    models.CharField(
                        choices=[("public", "Public"), ("private", "Private")],
                        default="public",
                        max_length=20,
                    ),
                ),
                ("entry_open", models.BooleanField(default=True, help_text="Whether new entries are taken.")),
                ("entries_per_player", models.PositiveIntegerField(default=1)),
                (
                    "capacity",
                    models.PositiveIntegerField(help_text="The most entries that it takes.", null=True),
                ),
                (
                    "approval",
                    models.BooleanField(
                        default=False, help_text="Whether an organiser must approve each entry."
                    ),
                ),
                (
                    "counter_search",
                    models.BooleanField(default=True, help_text="Whether the lab may counter its sheets."),
                ),
                (
                    "overall",
                    models.CharField(
                        blank=True, help_text="Empty leaves it to the stages' formats.", max_length=20
                    ),
                ),
                (
                    "stated_seed",
                    models.CharField(blank=True, help_text="Only a league file gives one.", max_length=200),
                ),
                (
                    "champions",
                    models.JSONField(
                        default=list, help_text="Set when the last stage finishes; a tie has several."
                    ),
                ),
                ("cancelled_at", models.DateTimeField(null=True)),
                ("cancelled_for", models.TextField(blank=True, verbose_name="reason for cancelling")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="founded",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "trail",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="league", to="audit.trail"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="DiceSecret",
            fields=[
                (
                    "stage",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="seasons.stage",
                    ),
                ),
                ("value", models.CharField(max_length=64)),
            ],
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("story", models.TextField(blank=True)),
                (
                    "guest",
                    models.CharField(
                        blank=True, help_text="The player, if they have no account.", max_length=150
                    ),
                ),
                (
                    "former_guest",
                    models.PositiveBigIntegerField(
                        help_text="Once claimed: its guest's first entry.", null=True
                    ),
                ),
                (
                    "claimed_after",
                    models.PositiveSmallIntegerField(
                        default=0, help_text="Stages that locked before its claim."
                    ),
                ),
                ("name", models.TextField()),
                ("name_key", models.TextField(help_text="Empty once the name is free again.", null=True)),
                ("entered_at", models.DateTimeField()),
                ("withdrawn_at", models.DateTimeField(null=True)),
                (
                    "status",
                    models.CharField(
                        choices=[("pending", "Pending"), ("approved", "Approved"), ("rejected", "Rejected")],
                        default="approved",
                        max_length=20,
                    ),
                ),
                ("rejected_for", models.TextField(blank=True, verbose_name="reason for rejecting")),
                (
                    "profile_removed_for",
                    models.TextField(blank=True, verbose_name="reason for removing its profile"),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "picture",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="%(class)s",
                        to="characters.picture",
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="entries",
                        to="seasons.league",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entries",
            },
        ),
        migrations.CreateModel(
            name="ClaimLink",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("digest", models.CharField(help_text="Of its code.", max_length=64, unique=True)),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="claim_link",
                        to="seasons.entry",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="stage",
            name="league",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="stages",
                to="seasons.league",
            ),
        ),
        migrations.CreateModel(
            name="Invitation",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "digest",
                    models.CharField(
                        blank=True, db_index=True, help_text="Of its unused code.", max_length=64
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="invitations",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="invitations",
                        to="seasons.league",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="OverallStanding",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("row", models.JSONField()),
                (
                    "entry",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="overall_standing",
                        to="seasons.entry",
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="overall_standings",
                        to="seasons.league",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Place",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "seed",
                    models.PositiveIntegerField(
                        help_text="Empty once a replay has left the entry out.", null=True
                    ),
                ),
                ("group", models.PositiveSmallIntegerField()),
                (
                    "origin",
                    models.PositiveSmallIntegerField(help_text="Its group in the stage before, or 0."),
                ),
                (
                    "shared_owner",
                    models.PositiveIntegerField(
                        help_text="Shared by one owner's entries; 0 for an only entry."
                    ),
                ),
                (
                    "at_lock",
                    models.JSONField(
                        help_text="Its seed, origin and came_through; empty if a replay added it.", null=True
                    ),
                ),
                ("disqualified", models.BooleanField(default=False)),
                ("name", models.TextField()),
                (
                    "carried_over",
                    models.BooleanField(help_text="The submission was made for an earlier stage."),
                ),
                ("sheet", models.JSONField(help_text="The submission's sheet, with any automatic levels.")),
                (
                    "entry",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="places",
                        to="seasons.entry",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="places",
                        to="seasons.stage",
                    ),
                ),
            ],
            options={
                "verbose_name": "lineup place",
            },
        ),
        migrations.CreateModel(
            name="Staff",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[("organiser", "Organiser"), ("auditor", "Auditor")], max_length=20
                    ),
                ),
                (
                    "league",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="staff",
                        to="seasons.league",
                    ),
                ),
                (
                    "player",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="posts",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "staff",
            },
        ),
        migrations.CreateModel(
            name="Standing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "position",
                    models.PositiveIntegerField(help_text="The row's number, counted through every group."),
                ),
                ("row", models.JSONField()),
                ("rating", models.FloatField(null=True)),
                (
                    "place",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="standing",
                        to="seasons.place",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="standings",
                        to="seasons.stage",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Submission",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField(help_text="As it was sent.")),
                ("sheet", models.JSONField(help_text="The canonical form, which the receipt covers.")),
                ("salt", models.CharField(max_length=64)),
                ("receipt", models.CharField(max_length=64)),
                ("token_name", models.CharField(blank=True, max_length=60)),
                ("submitted_at", models.DateTimeField()),
                ("record_number", models.PositiveIntegerField(help_text="Of its receipt in the trail.")),
                ("record_hash", models.CharField(max_length=64)),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to="seasons.entry",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to="seasons.stage",
                    ),
                ),
                (
                    "submitted_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="submissions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="place",
            name="submission",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="places", to="seasons.submission"
            ),
        ),
        migrations.CreateModel(
            name="UseCount",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("label", models.TextField()),
                ("firings", models.PositiveIntegerField()),
                ("matches", models.PositiveIntegerField(help_text="Those in which it fired.")),
                (
                    "place",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="use_counts",
                        to="seasons.place",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Absence",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "reason",
                    models.CharField(
                        choices=[
                            ("withdrawn", "It was withdrawn."),
                            ("not_approved", "No organiser has approved it."),
                            ("no_sheet", "It has no sheet for this stage."),
                            ("illegal_sheet", "Its sheet is not legal under this stage's rules."),
                            ("not_qualified", "It did not qualify."),
                        ],
                        max_length=30,
                    ),
                ),
                (
                    "at_lock",
                    models.BooleanField(default=True, help_text="If not, a replay would have added it."),
                ),
                (
                    "problems",
                    models.JSONField(
                        default=dict,
                        help_text="By language. They describe a sheet that stays sealed, so they are sealed too.",
                    ),
                ),
                (
                    "stage",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="absences",
                        to="seasons.stage",
                    ),
                ),
                (
                    "entry",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="absences",
                        to="seasons.entry",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("stage", "entry", "at_lock"), name="one_absence_per_entry"
                    )
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="stage",
            constraint=models.UniqueConstraint(fields=("league", "number"), name="one_stage_per_number"),
        ),
        migrations.AddConstraint(
            model_name="invitation",
            constraint=models.UniqueConstraint(fields=("league", "player"), name="one_invitation_per_player"),
        ),
        migrations.AddConstraint(
            model_name="entry",
            constraint=models.UniqueConstraint(fields=("league", "name_key"), name="one_entry_per_name"),
        ),
        migrations.AddConstraint(
            model_name="overallstanding",
            constraint=models.UniqueConstraint(
                fields=("league", "position"), name="one_overall_row_per_position"
            ),
        ),
        migrations.AddConstraint(
            model_name="staff",
            constraint=models.UniqueConstraint(fields=("league", "player"), name="one_role_per_player"),
        ),
        migrations.AddConstraint(
            model_name="standing",
            constraint=models.UniqueConstraint(fields=("stage", "position"), name="one_row_per_position"),
        ),
        migrations.AddConstraint(
            model_name="place",
            constraint=models.UniqueConstraint(fields=("stage", "seed"), name="one_place_per_seed"),
        ),
        migrations.AddConstraint(
            model_name="place",
            constraint=models.UniqueConstraint(fields=("entry", "stage"), name="one_place_per_entry"),
        ),
        migrations.AddConstraint(
            model_name="usecount",
            constraint=models.UniqueConstraint(fields=("place", "label"), name="one_count_per_skill"),
        ),
    ]
