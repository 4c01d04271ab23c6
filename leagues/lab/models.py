from django.db import models
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from leagues.jobs.rows import Job
from leagues.players.models import Player
from leagues.seasons.models import League


class LabJob(Job):
    """One piece of lab work: the job while it runs, and then its result. Only its owner ever sees it.

    Sheets are canonical, and rules have every number. `request` is what was asked, for showing:

        gauntlet  {"rules", "sheet", "stage": number or null, "group": number or null, "exact": bool,
                   "entry": id or null, "coming_stage": the number of the stage that it tries, or null,
                   "passes_over_sealed": whether the entry's own sheet is sealed from the job's owner}
        counter   {"rules", "stage": number or null, "points": [win, draw, loss],
                   "opponents": [{"name", "sheet", "place": id or null}], "entry": id or null,
                   "holding": {"sheet", "unlocked": {label: level}, "automatic": bool,
                               "passes_over_sealed"} or null,
                   "seed", "matches", "count", "max_level"}
        balance   {"rule_sets": [{"preset": key or null, "house_rules", "rules"}], "seed", "matches",
                   "max_level"}

    A gauntlet is `exact` if its field really played one round robin, with no dice.
    `result` is null until the job is done:

        gauntlet  what `engine.lab.gauntlet.gauntlet` returns; each of its "matches" also has the
                  opponent's "sheet" and "place" (an id, or null in the built-in field)
        counter   {"builds": [{"sheet", "hp": [[mine, theirs] for each opponent], "margin", "points",
                   "wins", "draws", "losses"}]}, best first
        balance   {"reports": [a balance report for each rule set]}

    A job that version 1.0.0 stored lacks the last three keys of a gauntlet, the last two of a
    "holding", and a search's points and record.
    """

    class Kind(models.TextChoices):
        GAUNTLET = "gauntlet", pgettext_lazy("lab job", "Gauntlet")
        COUNTER = "counter", pgettext_lazy("lab job", "Counter search")
        BALANCE = "balance", pgettext_lazy("lab job", "Balance report")

    class Failure(models.TextChoices):
        OUT_OF_TIME = "out_of_time", _("The job ran out of time. Ask for fewer matches.")
        COUNTER_OFF = "counter_search_off", _("This league's organisers have turned the counter search off.")
        REFUSED = "refused", _("The lab cannot work with these sheets and rules.")
        BROKEN = "broken", _("The job stopped on every try. Tell the site's operator.")

    TASK = "lab.run_job"

    owner = models.ForeignKey(Player, models.CASCADE, related_name="lab_jobs")
    league = models.ForeignKey(League, models.SET_NULL, null=True, related_name="+")
    kind = models.CharField(max_length=20, choices=Kind)
    game = models.CharField(max_length=20)
    rules_version = models.PositiveSmallIntegerField()
    language = models.CharField(max_length=10, help_text="Of `reason`.")
    request = models.JSONField()
    field = models.JSONField(
        null=True, help_text="A gauntlet's stage, copied so that a worker reads no sheet."
    )
    result = models.JSONField(null=True)

    played = models.BigIntegerField(default=0, help_text="Matches so far.")
    total = models.BigIntegerField(help_text="The most matches that it will play.")
    failure = models.CharField(max_length=30, choices=Failure, blank=True)
    reason = models.TextField(blank=True, help_text="The game's own words, if it refused.")
    created_at = models.DateTimeField(db_index=True)
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    @property
    def percent(self) -> int:
        return 100 if self.state == self.State.DONE else min(99, 100 * self.played // max(self.total, 1))

    @property
    def error(self) -> str:
        """Why it failed, as a sentence; else empty."""
        return self.reason or self.get_failure_display()
