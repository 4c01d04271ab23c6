"""The leagues that one player has to do with, and what is due next in each."""

from datetime import timedelta

from django.db.models import Exists, F, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone

from leagues.players.actors import Actor
from leagues.seasons.models import Bar, Entry, Farewell, League, Offer, Staff, Stage, recent_stages
from leagues.seasons.selectors.directory import TAKES_NEWCOMERS
from leagues.seasons.selectors.entries import entries_owned_by
from leagues.seasons.selectors.leagues import visible_leagues

_FAREWELLS_FOR = timedelta(days=30)


def coming_stage(league: League) -> Stage | None:
    """The next to lock."""
    return None if league.cancelled_at else league.next_to_lock


def unfinished_stage(league: League) -> Stage | None:
    """The one being played, or else the next to lock."""
    return None if league.cancelled_at else next((s for s in league.recent_stages if not s.finished_at), None)


def entries_by_deadline(actor: Actor) -> QuerySet[Entry]:
    """Those in an open stage, soonest first; then the rest in running leagues; then the past."""
    stages = Stage.objects.filter(league=OuterRef("league"), league__cancelled_at=None, is_past=False)
    is_open = stages.filter(state=Stage.State.OPEN)
    return (
        entries_owned_by(actor)
        .filter(league__in=visible_leagues(actor))
        .alias(
            has_left=Q(withdrawn_at__isnull=False) | Q(status=Entry.Status.REJECTED),
            due=Subquery(is_open.values("deadline")[:1]),
            is_open=Exists(is_open),
            is_running=Exists(stages.filter(finished_at=None)),
        )
        .order_by("-is_running", "has_left", "-is_open", F("due").asc(nulls_last=True), "-pk")
    )


def open_invitations(actor: Actor) -> QuerySet[League]:
    """Leagues that the actor is invited to, has not entered, and still could."""
    player = actor.signed_in()
    to_come = Stage.objects.filter(Q(locked_at=None) | Q(state=Stage.State.OPEN), league=OuterRef("pk"))
    invited = League.objects.filter(
        Exists(to_come), invitations__player=player, cancelled_at=None, taken_down_at=None
    )
    return invited.exclude(entries__owner=player).order_by("-pk")


def bars_on(actor: Actor) -> QuerySet[Bar]:
    """Those in leagues that the actor had entered, and so is owed a reason by."""
    player = actor.signed_in()
    return (
        player.bars.filter(league__in=player.entries.values("league"), league__taken_down_at=None)
        .select_related("league")
        .order_by("-pk")
    )


def farewells_to(actor: Actor) -> QuerySet[Farewell]:
    """The actor's entries in leagues that were deleted lately."""
    return actor.signed_in().farewells.filter(at__gt=timezone.now() - _FAREWELLS_FOR).order_by("-pk")


def offers_to(actor: Actor) -> QuerySet[Offer]:
    return (
        actor.signed_in().offers.filter(league__taken_down_at=None).select_related("league").order_by("-pk")
    )


def posts_of(actor: Actor) -> QuerySet[Staff]:
    return actor.signed_in().posts.prefetch_related(recent_stages("league__")).order_by("-league_id")


def leagues_to_enter(actor: Actor, game: str) -> QuerySet[League]:
    """Those with a stage open, that take new entries and have none of the actor's."""
    is_open = Stage.objects.filter(TAKES_NEWCOMERS, league=OuterRef("pk"), state=Stage.State.OPEN)
    leagues = visible_leagues(actor).filter(Exists(is_open), game=game, entry_open=True, archived=False)
    player = actor.signed_in()
    return leagues.exclude(entries__owner=player).exclude(bars__player=player).order_by("-pk")
