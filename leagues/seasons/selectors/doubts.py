"""Sheets that a change has put in doubt, as each reader may know of them."""

from dataclasses import dataclass
from itertools import groupby

from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from engine.text.remarks import Remark
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.seasons.models import Doubt, Entry, League, Staff, Stage


@dataclass(frozen=True)
class SheetWarning:
    """`path` is the page on which to mend it."""

    stage: Stage
    remark: Remark
    path: str


def open_doubts() -> QuerySet[Doubt]:
    to_lock = [Stage.State.WAITING, Stage.State.OPEN]
    return Doubt.objects.filter(
        stage__state__in=to_lock, stage__league__taken_down_at=None, entry__in=Entry.objects.taking_room()
    )


def _sealed_from(player: Player | None) -> Q:
    return Q(submission__isnull=False) & ~Q(submission__submitted_by=player)


def may_sit_out(actor: Actor, stage: Stage) -> QuerySet[Doubt]:
    """Each sheet in doubt that the actor cannot read, legal or not, and each illegal one that they can."""
    return open_doubts().filter(Q(is_legal=False) | _sealed_from(actor.player), stage=stage)


def warnings_for(player: Player, league: League | None = None) -> list[SheetWarning]:
    """One for each entry of theirs that is in doubt, then one for each league's guests that would sit out."""
    if not Doubt.objects.filter(Q(entry__owner=player) | Q(entry__owner=None)).exists():
        return []  # Every page asks, and the query below takes far longer to build.
    sealed, illegal = _sealed_from(player), Q(is_legal=False)
    guests = Q(entry__owner=None)
    if player.is_superuser:
        guests &= Q(submission__submitted_by=player) | Q(stage__league__in=_organised_by(player))
    else:
        guests &= Q(stage__league__in=_organised_by(player))
    doubts = open_doubts().filter(Q(entry__owner=player) & (illegal | sealed) | guests & illegal & ~sealed)
    doubts = doubts.filter(stage__league=league) if league else doubts
    rows = doubts.order_by("stage", "entry").values_list(
        "stage", "entry", "entry__name", "entry__owner", "submission", "submission__submitted_by"
    )
    stages = Stage.objects.select_related("league").in_bulk({row[0] for row in rows})
    found = []
    for stage_id, group in groupby(rows, lambda row: row[0]):
        stage, guest_count = stages[stage_id], 0
        for _stage, entry, name, owner, submission, sender in group:
            if owner:
                found.append(_own(stage, entry, name, is_known=submission is None or sender == player.pk))
            else:
                guest_count += 1
        if guest_count:
            found.append(_of_guests(stage, guest_count))
    return found


def warned_players(stage: Stage) -> set[int]:
    """Everyone for whom `warnings_for` may have something. It does not depend on what is legal."""
    doubts = open_doubts().filter(stage=stage)
    found = set(doubts.exclude(entry__owner=None).values_list("entry__owner", flat=True))
    if guests := doubts.filter(entry__owner=None):
        found.update(guests.values_list("submission__submitted_by", flat=True))
        found.update(stage.league.staff.filter(role=Staff.Role.ORGANISER).values_list("player", flat=True))
    return found - {None}


def _organised_by(player: Player) -> QuerySet[Staff]:
    return player.posts.filter(role=Staff.Role.ORGANISER).values("league")  # type: ignore[return-value]


def _own(stage: Stage, entry: int, name: str, *, is_known: bool) -> SheetWarning:
    if is_known:
        code = "sheet_illegal"
        message = _(
            "The sheet of %(name)s is no longer legal. It sits %(stage)s out unless you send another."
        )
    else:  # An organiser can claim any guest, so a claim must not tell them what a rule did to the sheet.
        code = "sheet_in_doubt"
        message = _(
            "The sheet that an organiser sealed for %(name)s may no longer be legal. "
            "Send your own, to be sure of playing in %(stage)s."
        )
    remark = Remark(code, message % {"name": name, "stage": stage.title_today})
    return SheetWarning(stage, remark, reverse("my-entry", args=[stage.league.slug, entry]))


def _of_guests(stage: Stage, count: int) -> SheetWarning:
    message = ngettext(
        "%(count)d guest's sheet is no longer legal. It sits %(stage)s out unless you replace it.",
        "%(count)d guests' sheets are no longer legal. They sit %(stage)s out unless you replace them.",
        count,
    )
    remark = Remark("guests_illegal", message % {"count": count, "stage": stage.title_today})
    return SheetWarning(stage, remark, reverse("readiness", args=[stage.league.slug, stage.number]))
