"""Leagues as a newcomer looks for them: by whether they can still be entered."""

from django.db import models
from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Subquery, Value, When
from django.db.models.functions import Coalesce
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from engine.stages import Format
from engine.stages.plan import LARGEST_FIELD
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League, Stage
from leagues.seasons.selectors.leagues import visible_leagues

TAKES_NEWCOMERS = Q(matchday=1) | Q(frozen_plan__format=Format.SWISS)
"""Of an open stage, unless it takes only the best of the one before."""


class Phase(models.TextChoices):
    OPEN = "open", _("Open for entry")
    PLAYING = "playing", _("Under way")
    FINISHED = "finished", _("Finished")


def directory(actor: Actor, *, phase: str = "", name: str = "") -> QuerySet[League]:
    """Those open for entry first, then newest first. Each has its `phase` and the places `taken`."""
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
    leagues = visible_leagues(actor).filter(name__icontains=name)
    found = leagues.annotate(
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
    return (found.filter(phase=phase) if phase else found).order_by(order, "-pk")


def present_stage(league: League) -> Stage:
    """The first that has not finished, or else the last."""
    stages = league.recent_stages
    return next((stage for stage in stages if stage.state != Stage.State.FINISHED), stages[-1])
