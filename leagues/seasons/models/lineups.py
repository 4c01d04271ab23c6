"""Who plays a stage, and the use counts and tables that they come to."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from engine.season.state import INELIGIBLE
from engine.stages import StageRow
from engine.stages.hill import Hill, Knockout
from engine.values import Json
from leagues.seasons.models.entries import Entry, Submission
from leagues.seasons.models.leagues import League
from leagues.seasons.models.stages import Stage, Void


class Place(models.Model):
    """An entry's seat in a locked stage, with the last sheet that it has revealed there."""

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="places", db_index=False)
    seed = models.PositiveIntegerField(
        null=True, help_text=_("Empty once a replay or a void has left it out.")
    )
    group = models.PositiveSmallIntegerField()
    origin = models.PositiveSmallIntegerField(help_text=_("Its group in the stage before, or 0."))
    shared_owner = models.PositiveIntegerField(
        help_text=_("Shared by one owner's entries; 0 for an only entry.")
    )
    at_lock = models.JSONField(
        null=True, help_text=_("Its seed, origin and came_through; empty if a replay added it.")
    )
    disqualified = models.BooleanField(default=False)
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="places", db_index=False)
    name = models.TextField()
    submission = models.ForeignKey(Submission, models.PROTECT, related_name="places")
    carried_over = models.BooleanField(help_text=_("The submission was made for an earlier lock."))
    sheet = models.JSONField(help_text="The submission's sheet, with any automatic levels.")
    matchday = models.PositiveSmallIntegerField(
        null=True, default=1, help_text=_("The one in which that sheet played; empty if only a voided one.")
    )
    earlier = models.JSONField(default=list, help_text="What that sheet had earned by then, skill by skill.")

    class Meta:
        verbose_name = "lineup place"
        constraints = [
            models.UniqueConstraint(fields=["stage", "seed"], name="one_place_per_seed"),
            models.UniqueConstraint(fields=["entry", "stage"], name="one_place_per_entry"),
        ]

    def __str__(self) -> str:
        return self.name

    @property
    def shown_sheet(self) -> Json:
        """For anything but play and proof."""
        return self.stage.league.masks.sheet(self.stage.game, self.entry_id, self.sheet)


class FormerSheet(models.Model):
    """What a place held until a later matchday locked, or when a lock was voided."""

    COLUMNS = ("name", "submission_id", "carried_over", "sheet", "matchday", "earlier")
    """Those that a place has too."""

    place = models.ForeignKey(Place, models.PROTECT, related_name="former_sheets", db_index=False)
    void = models.ForeignKey(Void, models.PROTECT, null=True, related_name="sheets")
    name = models.TextField()
    submission = models.ForeignKey(Submission, models.PROTECT, related_name="former_sheets")
    carried_over = models.BooleanField()
    sheet = models.JSONField()
    matchday = models.PositiveSmallIntegerField()
    earlier = models.JSONField()

    class Meta:
        indexes = [models.Index(fields=["place", "matchday"], name="former_sheets_of_a_place")]

    def __str__(self) -> str:
        return self.name


class AbsenceQuerySet(models.QuerySet["Absence"]):
    def ineligible(self) -> "AbsenceQuerySet":
        """Those whose places went to the next in line."""
        return self.filter(reason__in=INELIGIBLE)


class Absence(models.Model):
    """An entry that sat a matchday out."""

    class Reason(models.TextChoices):
        WITHDRAWN = "withdrawn", _("It was withdrawn.")
        NOT_APPROVED = "not_approved", _("No organiser has approved it.")
        SUSPENDED = "suspended", _("Its owner is suspended.")
        DISQUALIFIED = "disqualified", _("It was disqualified.")
        NO_SHEET = "no_sheet", _("It has no sheet for this stage.")
        ILLEGAL_SHEET = "illegal_sheet", _("Its sheet is not legal under this stage's rules.")
        NOT_QUALIFIED = "not_qualified", _("It did not qualify.")

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="absences", db_index=False)
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="absences")
    matchday = models.PositiveSmallIntegerField(default=1)
    reason = models.CharField(max_length=30, choices=Reason)
    at_lock = models.BooleanField(default=True, help_text="If not, a replay would have added it.")
    problems = models.JSONField(
        default=dict,
        help_text="By language. They describe a sheet that stays sealed, so they are sealed too.",
    )

    objects = AbsenceQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["stage", "matchday", "entry", "at_lock"], name="one_absence_per_entry"
            )
        ]

    def __str__(self) -> str:
        return f"{self.entry}: {self.reason}"


class Doubt(models.Model):
    """A sheet that may sit the open stage out, since its rules or its entry's history have changed.

    A sealed sheet has one whether or not it is legal, so that only `is_legal` is as secret as the sheet.
    """

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="doubts", db_index=False)
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="doubts")
    submission = models.ForeignKey(
        Submission, models.CASCADE, null=True, related_name="+", help_text="Empty if the last carries over."
    )
    is_legal = models.BooleanField()
    changed_at = models.DateTimeField(null=True, help_text="Empty if nothing changed once the stage opened.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stage", "entry"], name="one_doubt_per_entry")]

    def __str__(self) -> str:
        return str(self.entry)


class UseCount(models.Model):
    """One skill in one finished matchday. Each meaning of a use can be worked out from it.

    In a game with wear, it is one part of the sheet: for a mech, the times wrecked and the games played.
    """

    place = models.ForeignKey(Place, models.PROTECT, related_name="use_counts", db_index=False)
    matchday = models.PositiveSmallIntegerField(default=1)
    label = models.TextField()
    firings = models.PositiveIntegerField()
    matches = models.PositiveIntegerField(help_text=_("Those in which it fired."))

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["place", "matchday", "label"], name="one_count_per_skill")
        ]

    def __str__(self) -> str:
        return f"#{self.pk}"


class Standing(models.Model):
    """A row of a stage's table. Each matchday, ruling and void rewrites them all."""

    stage = models.ForeignKey(Stage, models.PROTECT, related_name="standings", db_index=False)
    position = models.PositiveIntegerField(help_text=_("The row's number, counted through every group."))
    place = models.OneToOneField(Place, models.PROTECT, related_name="standing")
    row = models.JSONField()
    rating = models.FloatField(null=True)
    form = models.CharField(
        max_length=10, blank=True, help_text=_("Its last results, if there are matchdays.")
    )
    movement = models.IntegerField(null=True, help_text=_("The ranks that it gained in the last matchday."))

    class Meta:
        constraints = [models.UniqueConstraint(fields=["stage", "position"], name="one_row_per_position")]

    def __str__(self) -> str:
        return f"{self.row['rank']}. {self.place}"

    @property
    def stage_row(self) -> StageRow:
        return StageRow(**self.row)

    @property
    def group_size(self) -> int:
        return self.stage.plan.group_sizes(self.stage.entrants)[self.stage_row.group - 1]


class OverallStanding(models.Model):
    """A row of a league's table over its finished stages."""

    league = models.ForeignKey(League, models.PROTECT, related_name="overall_standings", db_index=False)
    position = models.PositiveIntegerField()
    entry = models.OneToOneField(Entry, models.PROTECT, related_name="overall_standing")
    row = models.JSONField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["league", "position"], name="one_overall_row_per_position")
        ]

    def __str__(self) -> str:
        return f"{self.row['rank']}. {self.entry}"


class Repeat(models.Model):
    """The hill as one finished repeat left it. It follows from that one's table and the repeat before."""

    stage = models.OneToOneField(Stage, models.PROTECT, primary_key=True, related_name="+")
    league = models.ForeignKey(League, models.PROTECT, related_name="repeats", db_index=False)
    ages = models.JSONField(help_text="Each holder and its age, best first.")
    reign = models.PositiveIntegerField()
    knockouts = models.JSONField()
    repelled = models.JSONField()

    class Meta:
        indexes = [
            models.Index(fields=["league", "stage"], name="repeats_in_order"),
            models.Index(fields=["league", "-reign", "stage"], name="repeats_by_reign"),
        ]

    def __str__(self) -> str:
        return str(self.stage)

    @property
    def hill(self) -> Hill:
        return Hill(dict(self.ages), self.reign, [Knockout(*each) for each in self.knockouts], self.repelled)
