"""Leagues as a newcomer looks for them: by whether they can still be entered."""

from django.db import models
from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from engine.stages import Format
from engine.stages.plan import LARGEST_FIELD
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League, Staff, Stage
from leagues.seasons.selectors.leagues import visible_leagues

TAKES_NEWCOMERS = Q(matchday=1) | Q(frozen_plan__format=Format.SWISS)
"""Of an open stage, unless it takes only the best of the one before."""


REAL_ENTRANTS = 2
"""So many accounts that are not its staff must enter a new account's league to put it on the front page."""


class Phase(models.TextChoices):
    OPEN = "open", _("Open for entry")
    PLAYING = "playing", _("Under way")
    FINISHED = "finished", _("Finished")


def directory(actor: Actor) -> QuerySet[League]:
    """The featured first, then the open, then the newest. Each has its `phase` and the places `taken`."""
    stages = Stage.objects.filter(league=OuterRef("pk"), is_past=False)
    in_time = Q(deadline=None) | Q(deadline__gt=timezone.now())
    taking_sheets = stages.filter(in_time, TAKES_NEWCOMERS, state=Stage.State.OPEN)
    # With both bounds, a JSON null fails the test in either database.
    cuts = Q(plan_settings__take__gte=1, plan_settings__take__lte=LARGEST_FIELD)
    cuts |= Q(plan_settings__take_per_group__gte=1, plan_settings__take_per_group__lte=LARGEST_FIELD)
    hill = taking_sheets.filter(plan_settings__repeat=True)
    has_room = Q(entry_open=True) & (Q(capacity=None) | Q(capacity__gt=F("taken")))
    over = ~Q(cancelled_at=None) | ~Exists(stages.exclude(state=Stage.State.FINISHED))
    entries = Entry.objects.taking_room().filter(league=OuterRef("pk")).values("league")
    found = visible_leagues(actor).annotate(
        taken=Coalesce(Subquery(entries.annotate(count=Count("pk")).values("count")), 0),
        phase=Case(
            When(over, then=Value(Phase.FINISHED.value)),
            When(
                has_room & Exists(taking_sheets) & (~Exists(taking_sheets.filter(cuts)) | Exists(hill)),
                then=Value(Phase.OPEN.value),
            ),
            default=Value(Phase.PLAYING.value),
        ),
    )
    order = Case(*(When(phase=each, then=index) for index, each in enumerate(Phase.values)))
    return found.order_by("-featured", order, "-pk")


def takes_newcomers(league: League) -> bool:
    """Whether `directory` would give it the phase `OPEN`, if it has room. It makes no query."""
    if league.cancelled_at or not league.entry_open:
        return False
    return any(
        stage.state == Stage.State.OPEN
        and (stage.deadline is None or stage.deadline > timezone.now())
        and (stage.matchday == 1 or stage.plan.format is Format.SWISS)
        and not stage.plan.cuts
        for stage in league.recent_stages
    )


def held_back() -> QuerySet[League]:
    """New accounts' leagues that have too few entrants for the front page, and no admin's word."""
    staff = Staff.objects.filter(league=OuterRef(OuterRef("pk"))).values("player")
    entrants = (
        Entry.objects.active().filter(league=OuterRef("pk")).exclude(owner=None).exclude(owner__in=staff)
    )
    players = Subquery(
        entrants.values("league").annotate(count=Count("owner", distinct=True)).values("count")
    )
    waiting = League.objects.filter(awaits_listing=True, featured=False)
    return waiting.alias(players=Coalesce(players, 0)).filter(players__lt=REAL_ENTRANTS)


def front_page(actor: Actor, *, text: str, phase: str, game: str, open_to_me: bool) -> QuerySet[League]:
    """Each filter may be empty. A league that is held back shows only to its own people."""
    listed = Q(awaits_listing=False) | ~Q(pk__in=held_back().values("pk"))
    if player := actor.player:
        listed |= Q(pk__in=player.posts.values("league")) | Q(pk__in=player.entries.values("league"))
        listed |= Q(pk__in=player.invitations.values("league"))
    leagues = directory(actor).filter(listed, archived=False, taken_down_at=None)
    leagues = leagues.filter(Q(name__icontains=text) | Q(description__icontains=text))
    leagues = leagues.filter(**{key: value for key, value in {"phase": phase, "game": game}.items() if value})
    return open_to(actor, leagues) if open_to_me else leagues


def open_to(actor: Actor, leagues: QuerySet[League]) -> QuerySet[League]:
    """Those that are open for entry, have not barred the actor, and have room for an entry of theirs."""
    open_ones = directory(actor).filter(**{"phase": Phase.OPEN})
    if player := actor.player:
        own = player.entries.taking_room().filter(league=OuterRef("pk")).values("league")
        count = Coalesce(Subquery(own.annotate(count=Count("pk")).values("count")), 0)
        open_ones = open_ones.filter(entries_per_player__gt=count).exclude(bars__player=player)
    return leagues.filter(pk__in=open_ones.values("pk"))


def present_stage(league: League) -> Stage:
    """The first that has not finished, or else the last."""
    stages = league.recent_stages
    return next((stage for stage in stages if stage.state != Stage.State.FINISHED), stages[-1])
