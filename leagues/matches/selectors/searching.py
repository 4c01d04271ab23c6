"""Finding matches among millions, with no index but the id and the two seats."""

from collections.abc import Sequence

from django.db.models import F, Q, QuerySet

from engine.stages import Reason
from leagues.matches.models import SUPERSEDED, Match, current_ids, first_match_id
from leagues.seasons.models import Place, Stage

OUTCOMES_OF_AN_ENTRY = ("win", "loss")
OUTCOMES = ("a", "b", "draw", *OUTCOMES_OF_AN_ENTRY)
RULINGS = ("any", "none", *Reason)

_BY_AN_ORGANISER = (Reason.OVERRULED, Reason.FORFEIT, Reason.STRUCK)


def matches_in(stages: Sequence[Stage], *, superseded: bool = False) -> QuerySet[Match]:
    """Like `matches_of`, over several stages of one league."""
    stages = [stage for stage in stages if stage.planned]
    if not stages:
        return Match.objects.none().order_by("pk")
    # One range, since a union of several would be sorted whole. A league's stages are made together.
    matches = Match.objects.filter(
        pk__gte=min(first_match_id(stage.pk) for stage in stages),
        pk__lt=max(current_ids(stage).stop for stage in stages),
        stage__in=stages,
    )
    replaced = Q(verdict__reason=SUPERSEDED)
    for stage in stages:
        if stage.superseded:
            replaced |= Q(stage=stage, pk__lt=current_ids(stage).start)
    if superseded or any(stage.generation > 1 for stage in stages):
        matches = matches.filter(replaced if superseded else ~replaced)
    shown = matches.select_related("a", "b", "verdict").defer("a__sheet", "b__sheet")
    return shown.prefetch_related("stage__generations").order_by("pk")


def of_entry(matches: QuerySet[Match], entry_id: int) -> QuerySet[Match]:
    places = _places(entry_id)
    return matches.filter(Q(a__in=places) | Q(b__in=places))


def with_outcome(matches: QuerySet[Match], outcome: str, entry_id: int | None = None) -> QuerySet[Match]:
    """As `Match.winner` has it. A `win` or a `loss` is that of `entry_id`."""
    by_score = Q(verdict=None) | Q(verdict__reason=SUPERSEDED)
    if outcome == "draw":
        ruled = Q(verdict__reason__in=list(Reason), verdict__winner=None)
        return matches.filter(by_score & Q(score_a=F("score_b")) | ruled)
    a_won = by_score & Q(score_a__gt=F("score_b")) | Q(verdict__winner=F("a"))
    b_won = by_score & Q(score_b__gt=F("score_a")) | Q(verdict__winner=F("b"))
    if outcome not in OUTCOMES_OF_AN_ENTRY:
        return matches.filter(a_won if outcome == "a" else b_won)
    places = _places(entry_id) if entry_id else []
    as_a, as_b = (a_won, b_won) if outcome == "win" else (b_won, a_won)
    return matches.filter(Q(a__in=places) & as_a | Q(b__in=places) & as_b)


def with_ruling(matches: QuerySet[Match], ruling: str) -> QuerySet[Match]:
    if ruling == "none":
        return matches.exclude(verdict__reason__in=_BY_AN_ORGANISER)
    return matches.filter(verdict__reason__in=_BY_AN_ORGANISER if ruling == "any" else [ruling])


def _places(entry_id: int) -> list[int]:
    """As a list, since PostgreSQL would not use the seats' indexes for a subquery."""
    return list(Place.objects.filter(entry=entry_id).values_list("pk", flat=True))
