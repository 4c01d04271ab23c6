from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("account", "0009_emailaddress_unique_primary_email"),
        ("accounts", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RenameModel("ResetMail", "LinkMail"),
        migrations.AddField(
            "linkmail",
            "confirms",
            models.ForeignKey(
                "account.emailaddress",
                models.CASCADE,
                null=True,
                related_name="+",
                help_text="If not, it is a reset.",
            ),
        ),
    ]
