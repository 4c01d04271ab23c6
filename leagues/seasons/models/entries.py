from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from engine.season.state import why_ineligible
from leagues.characters.models import Profile
from leagues.players.models import Player
from leagues.seasons.models.leagues import League
from leagues.seasons.models.stages import Stage


class EntryQuerySet(models.QuerySet["Entry"]):
    def taking_room(self) -> "EntryQuerySet":
        """Those awaiting approval count, so that approving one never passes a limit."""
        return self.filter(withdrawn_at=None, disqualified_in=None).exclude(status=Entry.Status.REJECTED)

    def active(self) -> "EntryQuerySet":
        return self.taking_room().filter(status=Entry.Status.APPROVED, suspended=False)

    def disqualified(self) -> "EntryQuerySet":
        """From the league, and not only from one stage."""
        return self.exclude(disqualified_in=None)

    def of_guest(self, guest_id: int) -> "EntryQuerySet":
        return self.filter(models.Q(pk=guest_id) | models.Q(same_guest_as=guest_id), owner=None)

    def active_ids(self) -> set[int]:
        return set(self.active().values_list("pk", flat=True))

    def withdrawn_ids(self) -> set[int]:
        return set(self.exclude(withdrawn_at=None).values_list("pk", flat=True))


class Entry(Profile):
    """One character in one league. Everything here is public to whoever can see the league."""

    class Status(models.TextChoices):
        PENDING = "pending", pgettext_lazy("entry", "Pending")
        APPROVED = "approved", pgettext_lazy("entry", "Approved")
        REJECTED = "rejected", pgettext_lazy("entry", "Rejected")

    league = models.ForeignKey(League, models.PROTECT, related_name="entries", db_index=False)
    owner = models.ForeignKey(Player, models.PROTECT, null=True, related_name="entries")
    guest = models.CharField(max_length=150, blank=True, help_text=_("The player, if they have no account."))
    same_guest_as = models.PositiveBigIntegerField(
        null=True, help_text=_("Its guest's first entry, if that is another.")
    )
    guest_at_locks = models.JSONField(
        default=list, help_text=_("Its guest's id in each stage that locked before it was last regrouped.")
    )
    former_names = models.JSONField(
        default=list, help_text="The keys of its guest's names before corrections."
    )
    former_guest = models.PositiveBigIntegerField(
        null=True, help_text=_("Once claimed: its guest's first entry.")
    )
    claimed_after = models.PositiveIntegerField(
        default=0, help_text=_("Stages that locked before its claim.")
    )
    name = models.TextField()
    name_key = models.TextField(null=True, help_text="Empty once the name is free again.")  # noqa: DJ001
    brought = models.JSONField(
        null=True, help_text="What it had earned in the last season, if levels carry over."
    )
    entered_at = models.DateTimeField()
    withdrawn_at = models.DateTimeField(null=True)
    status = models.CharField(max_length=20, choices=Status, default=Status.APPROVED)
    rejected_for = models.TextField(blank=True, verbose_name="reason for rejecting")
    disqualified_in = models.PositiveIntegerField(
        null=True, help_text=_("The number of the stage whose ruling keeps it out of the league.")
    )
    disqualified_for = models.TextField(blank=True, help_text=_("That ruling's reason."))
    suspended = models.BooleanField(
        default=False, help_text=_("Its owner is. It keeps its room, and sits out.")
    )
    picture_masked = models.BooleanField(default=False)
    profile_removed_for = models.TextField(blank=True, verbose_name="reason for removing its profile")

    objects = EntryQuerySet.as_manager()

    class Meta:
        verbose_name_plural = "entries"
        constraints = [models.UniqueConstraint(fields=["league", "name_key"], name="one_entry_per_name")]

    def __str__(self) -> str:
        return self.name

    @property
    def picture_url(self) -> str | None:
        if not self.picture_id or self.picture_masked:
            return None
        return reverse("entry-picture", args=[self.league.slug, self.pk], query={"v": self.picture_id})

    @property
    def is_withdrawn(self) -> bool:
        return self.withdrawn_at is not None

    @property
    def is_disqualified(self) -> bool:
        """From the league, and not only from one stage."""
        return self.disqualified_in is not None

    @property
    def ineligible(self) -> str | None:
        """Why it would sit out any stage, whatever it sent or won."""
        approved = self.status == self.Status.APPROVED
        return why_ineligible(
            withdrawn=self.is_withdrawn,
            approved=approved,
            suspended=self.suspended,
            disqualified=self.is_disqualified,
        )

    @property
    def is_active(self) -> bool:
        return self.ineligible is None

    @property
    def is_guest(self) -> bool:
        return self.owner_id is None

    @property
    def player_name(self) -> str:
        return self.owner.username if self.owner else self.guest

    @property
    def holder(self) -> Player | str:
        """Whose it is: an account, or a guest by name."""
        return self.owner or self.guest

    @property
    def guest_id(self) -> int | None:
        """A guest is known by the id of their first entry. None if an account owns this one."""
        return None if self.owner_id else self.same_guest_as or self.pk

    @property
    def owner_key(self) -> int:
        """Equal for one player's entries. A guest's is negative, so that it is no account's id."""
        return self.owner_id or -(self.same_guest_as or self.pk)

    def as_champion(self) -> dict[str, object]:
        """Return it as `League.champions` holds it."""
        return {"id": self.pk, "name": self.name, "withdrawn": self.is_withdrawn}

    @property
    def former_owner_keys(self) -> list[int]:
        """Its `owner_key` in each stage that locked before it was last regrouped or claimed."""
        before_the_claim = [self.former_guest] * (self.claimed_after - len(self.guest_at_locks))
        return [-guest for guest in [*self.guest_at_locks, *before_the_claim] if guest]


class FormerName(models.Model):
    """A name that stands in a table stays its entry's, so that a replay can never bring two together."""

    league = models.ForeignKey(League, models.PROTECT, related_name="+", db_index=False)
    entry = models.ForeignKey(Entry, models.PROTECT, related_name="+", db_index=False)
    name_key = models.TextField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["league", "name_key", "entry"], name="one_former_name")
        ]

    def __str__(self) -> str:
        return self.name_key


class ClaimLink(models.Model):
    """Hands all of one guest's entries to whoever uses it. It belongs to the first of them."""

    entry = models.OneToOneField(Entry, models.CASCADE, related_name="claim_link")
    digest = models.CharField(max_length=64, unique=True, help_text="Of its code.")

    def __str__(self) -> str:
        return str(self.entry)


class SubmissionQuerySet(models.QuerySet["Submission"]):
    def revealed(self) -> "SubmissionQuerySet":
        """Those that have been in a lineup, even one that was voided."""
        has = self.model._base_manager.filter(pk=models.OuterRef("pk"))
        return self.filter(
            models.Exists(has.filter(places__isnull=False))
            | models.Exists(has.filter(former_sheets__isnull=False))
        )

    def in_playing_order(self) -> "SubmissionQuerySet":
        """After a void, a sheet for an earlier lock can be sent later."""
        return self.order_by("stage__number", "matchday", "pk")


class Submission(models.Model):
    """A sealed sheet, never changed once written. Show it only through `readable_submissions`."""

    entry = models.ForeignKey(Entry, models.PROTECT, related_name="submissions")
    stage = models.ForeignKey(Stage, models.PROTECT, related_name="submissions", db_index=False)
    matchday = models.PositiveSmallIntegerField(default=1)
    text = models.TextField(help_text="As it was sent.")
    sheet = models.JSONField(help_text="The canonical form, which the receipt covers.")
    salt = models.CharField(max_length=64)
    receipt = models.CharField(max_length=64)
    submitted_by = models.ForeignKey(Player, models.PROTECT, null=True, related_name="submissions")
    token_name = models.CharField(max_length=60, blank=True)
    submitted_at = models.DateTimeField()
    record_number = models.PositiveIntegerField(help_text="Of its receipt in the trail.")
    record_hash = models.CharField(max_length=64)

    objects = SubmissionQuerySet.as_manager()

    class Meta:
        indexes = [models.Index(fields=["stage", "matchday"], name="submissions_of_a_matchday")]

    def __str__(self) -> str:
        return self.receipt

    @property
    def sent_for(self) -> str:
        return self.stage.title_of(self.matchday)

    @property
    def awaits_its_lock(self) -> bool:
        return self.matchday > self.stage.last_locked

    @property
    def is_sealed(self) -> bool:
        """Whether its lock is to come, and no voided one has revealed it."""
        return self.awaits_its_lock and not (self.stage.times_voided and self.former_sheets.exists())
