"""The queue of reports, the log of actions, and what a player has been told."""

from datetime import timedelta
from typing import Any

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from leagues.errors import NotFound, invalid
from leagues.moderation.models import Action, Notice, Report
from leagues.names import name_key
from leagues.players.actors import Actor
from leagues.players.models import Player
from leagues.players.selectors import get_player
from leagues.seasons.models import League, Staff
from leagues.seasons.selectors.directory import held_back
from leagues.seasons.selectors.entries import get_entry
from leagues.seasons.selectors.leagues import get_league, require_organiser
from leagues.seasons.settings import Visibility

NOTICES_FOR = timedelta(days=30)


def open_reports(actor: Actor) -> QuerySet[Report]:
    """Oldest first."""
    actor.require_admin()
    reports = Report.objects.filter(closed_by=None).order_by("pk")
    return reports.select_related("made_by", "league__created_by", "entry__owner", "entry__league", "player")


def get_report(actor: Actor, report_id: int) -> Report:
    if report := open_reports(actor).filter(pk=report_id).first():
        return report
    raise NotFound("no_such_report", _("No open report has that id."))


def actions_for(actor: Actor, league: League | None = None) -> QuerySet[Action]:
    """Newest first: the whole log for an admin, or a league's masks for its organisers."""
    actions = Action.objects.select_related("made_by", "league", "player").prefetch_related("masks")
    if league is None:
        actor.require_admin()
        return actions.order_by("-pk")
    require_organiser(actor, league)
    return actions.filter(league=league, kind=Action.Kind.MASK).order_by("-pk")


def get_action(actor: Actor, action_id: int, league: League | None = None) -> Action:
    if action := actions_for(actor, league).filter(pk=action_id).first():
        return action
    raise NotFound("no_such_action", _("There is no action with that id."))


def in_force(kind: str, **target: League | Player | None) -> Action | None:
    return Action.objects.filter(kind=kind, undone_at=None, **target).first()


def leagues_left_without(player: Player) -> QuerySet[League]:
    """Those that the player organises, and nobody else who can sign in."""
    organisers = Staff.objects.filter(league=OuterRef("pk"), role=Staff.Role.ORGANISER)
    others = organisers.filter(player__is_active=True).exclude(player=player)
    return League.objects.filter(Exists(organisers.filter(player=player)), ~Exists(others)).order_by("pk")


def notices_to(actor: Actor) -> QuerySet[Notice]:
    """Newest first."""
    lately = actor.signed_in().notices.filter(made_at__gt=timezone.now() - NOTICES_FOR)
    return lately.select_related("action__league").order_by("-pk")


def subject_of_report(
    actor: Actor, league: str = "", entry: int | None = None, player: str = ""
) -> dict[str, Any]:
    """What a reader names in a report, if they may see it."""
    actor.signed_in()
    if player and not (league or entry):
        return {"player": get_player(player)}
    if player or not league:
        raise invalid("required", _("Name either a player, or a league and perhaps one of its entries."))
    found = get_league(actor, league)
    return {"league": found, "entry": get_entry(found, entry) if entry else None}


def leagues_to_look_at(actor: Actor, text: str) -> QuerySet[League]:
    """Those with `text` in their name or slug; or with none, those that the front page is holding back."""
    actor.require_admin()
    if text:
        return League.objects.filter(Q(name__icontains=text) | Q(slug__icontains=text)).order_by("-pk")
    return (
        held_back()
        .filter(taken_down_at=None, visibility=Visibility.PUBLIC, cancelled_at=None)
        .order_by("-pk")
    )


def players_named(actor: Actor, text: str) -> QuerySet[Player]:
    """A masked username is found by what it was, too."""
    actor.require_admin()
    named = Q(username__icontains=text) | Q(username_key__contains=name_key(text))
    return Player.objects.filter(named).order_by("username")
