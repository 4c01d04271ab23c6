from django.db import models

from leagues.jobs.rows import Outgoing


class ResetMail(Outgoing):
    """A request for a reset link. It holds no link, and does not tell whether an account has the address."""

    email = models.EmailField()
    site = models.TextField(help_text="Links start with it.")
    language = models.CharField(max_length=10)

    def __str__(self) -> str:
        return f"#{self.pk}"
