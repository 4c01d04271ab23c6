import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("seasons", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Webhook",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("url", models.TextField()),
                ("secret", models.CharField(max_length=64)),
                (
                    "style",
                    models.CharField(
                        choices=[("standard", "Standard"), ("discord", "Discord")],
                        default="standard",
                        max_length=20,
                    ),
                ),
                ("language", models.CharField(help_text="Of Discord messages.", max_length=10)),
                ("events", models.JSONField()),
                (
                    "warning_minutes",
                    models.PositiveIntegerField(default=1440, help_text="When a deadline is near."),
                ),
                ("active", models.BooleanField(default=True)),
                (
                    "cursor",
                    models.PositiveIntegerField(help_text="The last trail record that has been looked at."),
                ),
                (
                    "warned_of",
                    models.CharField(blank=True, help_text="The deadline last announced.", max_length=60),
                ),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "league",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="webhooks",
                        to="seasons.league",
                    ),
                ),
                (
                    "set_by",
                    models.ForeignKey(
                        help_text="Who gave the URL.",
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Delivery",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("uid", models.UUIDField(default=uuid.uuid4)),
                ("event", models.CharField(max_length=40)),
                ("body", models.TextField()),
                (
                    "warns_of",
                    models.CharField(blank=True, help_text="The deadline that it announces.", max_length=60),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("waiting", "Waiting"),
                            ("delivered", "Delivered"),
                            ("failed", "Failed"),
                            ("dropped", "Dropped"),
                        ],
                        default="waiting",
                        max_length=20,
                    ),
                ),
                ("attempts", models.PositiveSmallIntegerField(default=0)),
                (
                    "due_at",
                    models.DateTimeField(db_index=True, help_text="Empty unless it is waiting.", null=True),
                ),
                ("attempted_at", models.DateTimeField(null=True)),
                ("status", models.PositiveSmallIntegerField(help_text="Of the last answer.", null=True)),
                ("failure", models.CharField(blank=True, max_length=30)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "webhook",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="deliveries",
                        to="webhooks.webhook",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "deliveries",
            },
        ),
    ]
