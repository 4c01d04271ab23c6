"""Who sent what for an entry, and what became of it: the answer to "my sheet was changed"."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from engine.values import Json, Levelling
from leagues.errors import Forbidden
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, FormerSheet, Place, Stage, Submission, bulk_of
from leagues.seasons.selectors.entries import readable_submissions
from leagues.seasons.selectors.leagues import is_staff


@dataclass(frozen=True)
class Playing:
    stage: Stage
    matchday: int
    carried_over: bool
    stands: bool
    levelled: list[Levelling] | None


@dataclass(frozen=True)
class Sent:
    """Show the `sheet`, `salt` and `text` here, never the submission's own: these are None if sealed."""

    submission: Submission
    status: str
    played: list[Playing]
    sheet: Json | None
    salt: str | None
    text: str | None


def submissions_to_audit(actor: Actor, entry: Entry) -> QuerySet[Submission]:
    """Oldest first. Pass them through `account_for` before showing them."""
    if not is_staff(actor, entry.league) and actor.signed_in().pk != entry.owner_id:
        message = _("Only this entry's owner and the league's staff can see its submissions.")
        raise Forbidden("not_your_entry", message)
    return entry.submissions.select_related("stage", "submitted_by").defer(*bulk_of("stage__")).order_by("pk")


def account_for(actor: Actor, entry: Entry, submissions: Sequence[Submission]) -> list[Sent]:
    ids = [submission.pk for submission in submissions]
    readable = set(readable_submissions(actor, entry).filter(pk__in=ids).values_list("pk", flat=True))
    last = set(
        entry.submissions.values("stage", "matchday").annotate(last=Max("pk")).values_list("last", flat=True)
    )
    lineups = defaultdict[int, list[tuple[Place, Place | FormerSheet, bool]]](list)
    places = entry.places.select_related("stage__league").defer(*bulk_of("stage__")).in_bulk()
    for former in FormerSheet.objects.filter(place__entry=entry, submission__in=ids).order_by("pk"):
        lineups[former.submission_id].append((places[former.place_id], former, former.void_id is None))
    for place in places.values():
        if place.matchday:
            lineups[place.submission_id].append((place, place, place.seed is not None))

    accounts = []
    for each in submissions:
        played = sorted(
            (_playing(place.stage, shown, stands, each) for place, shown, stands in lineups[each.pk]),
            key=lambda playing: (playing.stage.number, playing.matchday),
        )
        if played:
            status = "played"
        elif each.pk not in last:
            status = "replaced"
        else:
            is_to_come = each.stage.state not in (Stage.State.FINISHED, Stage.State.CANCELLED)
            status = "waiting" if is_to_come and each.awaits_its_lock else "unplayed"
        sheet, salt = (each.sheet, each.salt) if played or each.pk in readable else (None, None)
        if sheet and each.pk not in readable:
            sheet = entry.league.masks.sheet(each.stage.game, entry.pk, sheet)
        # The text can hold comments, which no lock reveals.
        text = each.text if each.pk in readable and each.submitted_by == actor.player else None
        accounts.append(Sent(each, status, played, sheet, salt, text))
    return accounts


def _playing(stage: Stage, shown: Place | FormerSheet, stands: bool, submission: Submission) -> Playing:
    game = stage.game
    levelled = game.second_opinion.levellings(game.load_sheet(submission.sheet), game.load_sheet(shown.sheet))
    label = partial(stage.league.masks.label, submission.entry_id)
    levelled = levelled and [replace(each, label=label(each.label)) for each in levelled]
    return Playing(stage, shown.matchday or 1, shown.carried_over, stands, levelled)
