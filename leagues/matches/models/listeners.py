"""What the web processes tell of themselves, so that a lock need not guess whether sheets got through."""

from datetime import datetime

from django.db import models


class Listener(models.Model):
    """One run of one web process."""

    address = models.TextField(blank=True, help_text="Its machine and port, while it holds them.")
    since = models.DateTimeField()
    heard_until = models.DateTimeField(help_text="It has read every request that arrived before this.")
    waiting = models.JSONField(
        default=dict, help_text="By league's slug, when the oldest unanswered change arrived."
    )
    seen_at = models.DateTimeField(help_text="Its last report.")
    missed_at = models.DateTimeField(null=True, help_text="When a sweep found that it had fallen silent.")
    ended_at = models.DateTimeField(null=True, help_text="It took no request after this.")

    def __str__(self) -> str:
        return f"Listener {self.pk}"

    def keeps_waiting(self, slug: str, moment: datetime) -> bool:
        """Whether it has left unanswered a change to the league that arrived before `moment`."""
        return slug in self.waiting and datetime.fromisoformat(self.waiting[slug]) < moment

    def has_passed(self, slug: str, moment: datetime) -> bool:
        return self.heard_until >= moment and not self.keeps_waiting(slug, moment)


class Outage(models.Model):
    """A time when a running listener could take no sheet, or when it failed a change to one league."""

    listener = models.ForeignKey(Listener, models.CASCADE, related_name="outages")
    league = models.CharField(max_length=60, blank=True, help_text="A slug; empty for every league.")
    began_at = models.DateTimeField()
    ended_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.began_at.isoformat()}/{self.ended_at.isoformat()}"
