"""What entries have played so far. All of it is revealed."""

from collections import defaultdict
from typing import Any

from django.db.models import F, QuerySet

from engine.game import Appearance, Tally
from leagues.seasons.models import Absence, Entry, League, Place, Stage, UseCount

History = list[Appearance[Any, Any]]


def histories(league: League, entries: QuerySet[Entry]) -> defaultdict[int, History]:
    """Each entry's finished stages, oldest first, by entry id. A disqualification leaves no uses."""
    found: defaultdict[int, History] = defaultdict(list)
    finished = {s.pk: s for s in league.stages.all() if s.state == Stage.State.FINISHED}
    if not finished:
        return found
    rules = {pk: stage.rules_in_force() for pk, stage in finished.items()}
    places = Place.objects.filter(stage__in=finished, entry__in=entries)
    tallies = defaultdict(list)
    counts = UseCount.objects.filter(place__in=places.filter(disqualified=False)).order_by("pk")
    for place_id, *tally in counts.values_list("place", "label", "firings", "matches"):
        tallies[place_id].append(Tally(*tally))  # type: ignore[arg-type]
    # A sheet keeps the rules that it was sent under, so carrying it over forfeits no rise in the budget.
    for place in places.annotate(sent_for=F("submission__stage")).order_by("stage__number"):
        sheet = finished[place.stage_id].game.load_sheet(place.sheet)
        found[place.entry_id].append(
            Appearance(sheet=sheet, rules=rules[place.sent_for], tallies=tuple(tallies[place.pk]))
        )
    return found


def history_of(entry: Entry) -> History:
    return histories(entry.league, Entry.objects.filter(pk=entry.pk))[entry.pk]


def lineup_of(stage: Stage) -> QuerySet[Place]:
    """Empty until the stage locks."""
    return stage.places.exclude(seed=None).order_by("seed")


def absences_of(stage: Stage) -> QuerySet[Absence]:
    """Leaving out any whom a replay has since brought through."""
    return (
        stage.absences.exclude(entry__in=lineup_of(stage).values("entry"))
        .select_related("entry")
        .order_by("pk")
    )
