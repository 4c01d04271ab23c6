"""Entries, which are public, and their sheets, which are sealed."""

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _

from engine.game import Usage
from engine.games import get_game
from leagues.errors import Forbidden, NotFound
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League, Staff, Submission
from leagues.seasons.selectors.history import history_of


def _for_display(entries: QuerySet[Entry]) -> QuerySet[Entry]:
    posts = Staff.objects.filter(league=OuterRef("league"), player=OuterRef("owner"))
    return entries.select_related("owner").annotate(on_staff=Exists(posts))


def entries_of(league: League) -> QuerySet[Entry]:
    return _for_display(league.entries.all())


def entries_owned_by(actor: Actor) -> QuerySet[Entry]:
    return _for_display(Entry.objects.filter(owner=actor.signed_in()).select_related("league"))


def get_entry(league: League, entry_id: int) -> Entry:
    if entry := entries_of(league).filter(pk=entry_id).first():
        return entry
    raise NotFound("no_such_entry", _("This league has no entry with that id."))


def readable_submissions(actor: Actor, entry: Entry) -> QuerySet[Submission]:
    """The one door to sealed sheets: those that the actor owns or sent. No role opens it."""
    if actor.player is None:
        return entry.submissions.none()
    if entry.owner_id == actor.player.pk:
        return entry.submissions.all()
    return entry.submissions.filter(submitted_by=actor.player)


def current_submission(actor: Actor, entry: Entry) -> Submission:
    actor.signed_in()
    if submission := readable_submissions(actor, entry).select_related("stage").order_by("pk").last():
        return submission
    message = _("This sheet is sealed. Sheets that play are shown in the lineup once their stage locks.")
    raise Forbidden("sealed", message)


def usage_of(actor: Actor, entry: Entry) -> list[Usage]:
    """For the sheet last played. Before that, even the labels are sealed."""
    game, history = get_game(entry.league.game), history_of(entry)
    if history:
        return game.usage(history[-1].sheet, history, entry.league.growth)
    source = entry.places.order_by("pk").last() or readable_submissions(actor, entry).order_by("pk").last()
    return game.usage(game.load_sheet(source.sheet), history, entry.league.growth) if source else []
