"""Who sent what for an entry, and what became of it: the answer to "my sheet was changed"."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.db.models import Max, QuerySet
from django.utils.translation import gettext as _

from engine.values import Json, Levelling
from leagues.errors import Forbidden
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, Place, Stage, Submission
from leagues.seasons.selectors.entries import readable_submissions
from leagues.seasons.selectors.leagues import is_staff


@dataclass(frozen=True)
class Playing:
    place: Place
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
    return entry.submissions.select_related("stage", "submitted_by").order_by("pk")


def account_for(actor: Actor, entry: Entry, submissions: Sequence[Submission]) -> list[Sent]:
    ids = [submission.pk for submission in submissions]
    readable = set(readable_submissions(actor, entry).filter(pk__in=ids).values_list("pk", flat=True))
    last = dict(entry.submissions.values_list("stage").annotate(Max("pk")))
    places = list(entry.places.select_related("stage__league").order_by("stage__number"))
    accounts = []
    for each in submissions:
        played = [_playing(place, each) for place in places if place.submission_id == each.pk]
        if played:
            status = "played"
        elif each.pk != last[each.stage_id]:
            status = "replaced"
        else:
            status = "waiting" if each.stage.state == Stage.State.OPEN else "unplayed"
        sheet, salt = (each.sheet, each.salt) if played or each.pk in readable else (None, None)
        # The text can hold comments, which no lock reveals.
        text = each.text if each.pk in readable and each.submitted_by == actor.player else None
        accounts.append(Sent(each, status, played, sheet, salt, text))
    return accounts


def _playing(place: Place, submission: Submission) -> Playing:
    game = place.stage.game
    levelled = game.second_opinion.levellings(game.load_sheet(submission.sheet), game.load_sheet(place.sheet))
    return Playing(place, place.seed is not None, levelled)
