"""Finding matches among millions, with nothing to go by but the id and the two seats."""

from collections.abc import Collection, Sequence
from math import comb

from django.db.models import BigIntegerField, ExpressionWrapper, F, Q, QuerySet

from engine.formats.names import fixture_name, rounds_in
from engine.stages import Format, Reason
from leagues.database import among
from leagues.matches.models import SUPERSEDED, Match, Schedule, Verdict, current_ids, first_match_id
from leagues.seasons.models import Place, Stage

OUTCOMES_OF_AN_ENTRY = ("win", "loss")
OUTCOMES = ("a", "b", "draw", *OUTCOMES_OF_AN_ENTRY)
RULINGS = ("any", "none", *Reason)

_BY_AN_ORGANISER = (Reason.OVERRULED, Reason.RULED_DRAW, Reason.FORFEIT, Reason.STRUCK)


def seating(
    places: QuerySet[Place],
    against: QuerySet[Place] | None = None,
    *,
    after: int = 0,
    most: int | None = None,
) -> Q:
    """Matches that seat one of the `places`, with anyone or `against` one of those.

    It is the only quick way to find a match by its seats, since the indexes leave out what a schedule has.
    It may leave out all but the first `most` from the id `after`.
    """
    rows = list(places.values_list("pk", "stage__schedules"))
    own = {place for place, _schedule in rows}
    others = None if against is None else set(against.values_list("pk", flat=True))
    found = Q()
    for seat, other in ("ab", "ba"):
        faces = Q() if others is None else among(other, others)
        found |= Q(in_schedule=False) & among(seat, own) & faces
    schedules = Schedule.objects.filter(pk__in={schedule for _place, schedule in rows if schedule})
    ids = [each for schedule in schedules for each in schedule.match_ids(own, others)]
    ids = sorted(each for each in ids if each >= after)[:most]
    return found | among("pk", ids) if ids else found


def matches_in(
    stages: Sequence[Stage],
    *,
    entry_id: int | None = None,
    between: tuple[Collection[int], Collection[int]] | None = None,
    superseded: bool = False,
    after: int = 0,
    before: int | None = None,
    most: int | None = None,
) -> QuerySet[Match]:
    """In stages of one league, those that stand; or else those that a ruling or a void has superseded.

    They may be one entry's, or those `between` two sets of places. A caller that will narrow them no
    further can say the `most` that it will read.
    """
    stages = [stage for stage in stages if stage.planned]
    if not stages:
        return Match.objects.none().order_by("pk")
    is_sifted = superseded or any(stage.generation > 1 or stage.times_voided for stage in stages)
    # One condition and no more: a table just filled has no statistics, and with a second PostgreSQL reads and
    # sorts a whole stage for one page.
    if entry_id is not None:
        places = Place.objects.filter(entry=entry_id, stage__in=stages)
        matches = Match.objects.filter(seating(places, after=after, most=None if is_sifted else most))
    elif between:
        matches = Match.objects.filter(seating(*(Place.objects.filter(pk__in=side) for side in between)))
    else:
        first, last = stages[0], stages[-1]
        stop = current_ids(last).stop
        matches = Match.objects.filter(
            pk__gte=max(after, first_match_id(first.pk)), pk__lt=min(before or stop, stop)
        )
        if last.pk - first.pk >= len(stages):  # Another league was founded at the same moment.
            matches = matches.filter(stage__in=stages)
    if is_sifted:
        replaced = _with_verdict(stages, [SUPERSEDED])
        for stage in stages:
            if stage.before_replay:
                replaced |= Q(stage=stage, pk__lt=current_ids(stage).start)
        matches = matches.filter(replaced if superseded else ~replaced)
    own = [field.name for field in Match._meta.fields]
    shown = matches.select_related("a", "b", "verdict").only(*own, "a__name", "b__name", "verdict")
    shown = shown.prefetch_related("stage__generations")
    if entry_id is not None or between:
        # The same order, in a form that no index gives, or PostgreSQL may walk the whole table to get it.
        # Untyped, the sum counts as 32 bits, and Django answers a filter past that with no rows.
        in_order = ExpressionWrapper(F("pk") + 0, BigIntegerField())
        ordered = shown.annotate(in_order=in_order).order_by("in_order")
        return ordered.filter(in_order__gte=after) if after else ordered
    return shown.order_by("pk")


def in_round(matches: QuerySet[Match], stages: Sequence[Stage], number: int) -> QuerySet[Match]:
    """For matches that stand. Only a round robin is too long to scan, and its ids can be worked out."""
    ids: list[int] = []
    for stage in stages:
        span = current_ids(stage)
        if stage.plan.format is not Format.ROUND_ROBIN or stage.has_matchdays:
            scanned = Match.objects.filter(pk__gte=span.start, pk__lt=span.stop, round=number)
            ids += scanned.values_list("pk", flat=True)
        elif span:
            # They were planned by group, round and slot, and every round of a group is as long.
            for size in stage.plan.group_sizes(stage.entrants):
                each, total = size // 2, comb(size, 2)
                ids += span[:total][(number - 1) * each : number * each]
                span = span[total:]
    return matches.filter(among("pk", ids))


def bracket_rounds(stages: Sequence[Stage]) -> dict[str, str]:
    """What the knockouts among them call their rounds, by code."""
    knockouts = (stage for stage in stages if stage.plan.format.is_knockout and stage.entrants > 1)
    return {
        code: fixture_name(bracket, fixtures[0]).heading
        for bracket in (stage.plan.bracket(stage.entrants) for stage in knockouts)
        for code, fixtures in rounds_in(bracket).items()
    }


def in_bracket_round(matches: QuerySet[Match], stages: Sequence[Stage], code: str) -> QuerySet[Match]:
    """A match is named by its own generation's bracket, which a ruling may since have redrawn."""
    found = Q(pk__in=[])
    for stage in (each for each in stages if each.plan.format.is_knockout):
        own = Q(pk__gte=first_match_id(stage.pk), pk__lt=current_ids(stage).stop)
        sizes: dict[int, list[int]] = {}
        for number, entrants in stage.generations.filter(entrants__gt=1).values_list("number", "entrants"):
            sizes.setdefault(entrants, []).append(number)
        for entrants, numbers in sizes.items():
            if fixtures := rounds_in(stage.plan.bracket(entrants)).get(code):
                first, last = fixtures[0], fixtures[-1]
                found |= own & Q(
                    generation__in=numbers, round=first.round, slot__range=(first.slot, last.slot)
                )
    return matches.filter(found)


def in_matchday(matches: QuerySet[Match], stages: Sequence[Stage], number: int) -> QuerySet[Match]:
    """By the stage's plan as it is now. Its last matchday has any round that a ruling added later."""
    whole = [stage for stage in stages if not stage.has_matchdays and number == 1]
    found = Q(stage__in=whole)
    for stage in (each for each in stages if each.has_matchdays and number <= each.matchday):
        rounds = stage.plan.rounds_of(number)
        until = Q() if number == stage.matchday else Q(round__lt=rounds.stop)
        found |= Q(stage=stage, round__gte=rounds.start) & until
    return matches.filter(found)


def with_outcome(matches: QuerySet[Match], outcome: str, entry_id: int | None = None) -> QuerySet[Match]:
    """`winner_of`, as a query. A `win` or a `loss` is that of `entry_id`."""
    by_score = Q(verdict=None) | Q(verdict__reason=SUPERSEDED)
    if outcome == "draw":
        ruled = Q(verdict__reason__in=list(Reason), verdict__winner=None)
        return matches.filter(by_score & Q(score_a=F("score_b")) | ruled)
    a_won = by_score & Q(score_a__gt=F("score_b")) | Q(verdict__winner=F("a"))
    b_won = by_score & Q(score_b__gt=F("score_a")) | Q(verdict__winner=F("b"))
    if outcome not in OUTCOMES_OF_AN_ENTRY:
        return matches.filter(a_won if outcome == "a" else b_won)
    places = list(Place.objects.filter(entry=entry_id).values_list("pk", flat=True)) if entry_id else []
    as_a, as_b = (a_won, b_won) if outcome == "win" else (b_won, a_won)
    return matches.filter(Q(a__in=places) & as_a | Q(b__in=places) & as_b)


def with_ruling(matches: QuerySet[Match], stages: Sequence[Stage], ruling: str) -> QuerySet[Match]:
    if ruling == "none":
        return matches.exclude(verdict__reason__in=_BY_AN_ORGANISER)
    return matches.filter(_with_verdict(stages, _BY_AN_ORGANISER if ruling == "any" else [ruling]))


def _with_verdict(stages: Sequence[Stage], reasons: Sequence[str]) -> Q:
    """Starts from the verdicts, which are few; a join would start from the matches."""
    return Q(pk__in=Verdict.objects.filter(stage__in=stages, reason__in=reasons).values("match"))
