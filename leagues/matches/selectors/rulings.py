from collections import defaultdict

from django.db.models import QuerySet

from engine.season.rulings import disqualified_from_league, in_force
from engine.values import Json
from leagues.matches.models import Match, Ruling
from leagues.seasons.models import League, Stage


def rulings_of(stage: Stage) -> QuerySet[Ruling]:
    return stage.rulings.select_related("made_by").order_by("number")


def recorded_rulings_of(stage: Stage) -> list[tuple[str, Json]]:
    return list(stage.rulings.values_list("kind", "details"))


def disqualifications_of(league: League, *previewed: Ruling) -> dict[int, Ruling]:
    """By entry, the ruling that keeps it out of the league."""
    stages: defaultdict[int, list[Ruling]] = defaultdict(list)
    made = Ruling.objects.filter(stage__league=league).select_related("stage").order_by("number")
    for ruling in [*made, *previewed]:
        stages[ruling.stage.number].append(ruling)
    found = disqualified_from_league(
        {n: [(each.kind, each.details) for each in own] for n, own in stages.items()}
    )
    return {entry: stages[stage][number - 1] for entry, (stage, number) in found.items()}


def rulings_on(match: Match) -> list[Ruling]:
    """The rulings in force that overrule the match or disqualify one of its entries."""
    rulings = [] if match.terms.void else list(rulings_of(match.stage))
    standing = in_force([(ruling.kind, ruling.details) for ruling in rulings])
    return [ruling for ruling in rulings if ruling.number in standing and _bears_on(ruling, match)]


def _bears_on(ruling: Ruling, match: Match) -> bool:
    details, entries = ruling.details, {match.a.entry_id, match.b.entry_id}
    if ruling.kind == Ruling.Kind.DISQUALIFY:
        return details["entry"] in entries
    if ruling.kind != Ruling.Kind.OVERRULE or set(details["entries"]) != entries:
        return False
    # Only in a bracket can two entries meet twice; elsewhere a ruling follows them if their match moves.
    where = details["group"], details["round"], details["slot"]
    return not match.stage.plan.format.is_knockout or where == (match.group, match.round, match.slot)
