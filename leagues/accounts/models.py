from django.db import models

from leagues.jobs.rows import Outgoing


class LinkMail(Outgoing):
    """A request for a one-time link. It holds none, nor tells whether an account has the address."""

    email = models.EmailField()
    confirms = models.ForeignKey(
        "account.EmailAddress",
        models.CASCADE,
        null=True,
        related_name="+",
        help_text="If not, it is a reset.",
    )
    site = models.TextField(help_text="Links start with it.")
    language = models.CharField(max_length=10)

    def __str__(self) -> str:
        return f"#{self.pk}"
