"""What entries have played so far. All of it is revealed."""

from collections import defaultdict
from typing import Any

from django.db.models import F, QuerySet

from engine.game import Appearance, Tally
from engine.games import get_game
from engine.lineup import appearance, entry_numbers, left_behind
from leagues.seasons.models import Absence, Entry, League, Place, Stage, UseCount

History = list[Appearance[Any, Any]]


def histories(league: League, entries: QuerySet[Entry]) -> defaultdict[int, History]:
    """Each entry's finished stages, oldest first, by id."""
    found: defaultdict[int, History] = defaultdict(list)
    finished = {s.pk: s for s in league.stages.all() if s.state == Stage.State.FINISHED}
    if not finished:
        return found
    rules = {pk: stage.rules_in_force() for pk, stage in finished.items()}
    places = Place.objects.filter(stage__in=finished, entry__in=entries)
    tallies = defaultdict(list)
    numbers = numbers_of(league) if get_game(league.game).has_dice else {}
    counts = UseCount.objects.filter(place__in=places).order_by("pk")
    for place_id, label, firings, matches in counts.values_list("place", "label", "firings", "matches"):
        tallies[place_id].append(Tally(label, firings, matches))
    for place in places.annotate(sent_for=F("submission__stage")).order_by("stage__number"):
        stage = finished[place.stage_id]
        found[place.entry_id].append(
            appearance(
                stage.game,
                place.sheet,
                tallies[place.pk],
                disqualified=place.disqualified,
                played_under=rules[stage.pk],
                sent_under=rules[place.sent_for],
                dice=stage.dice,
                entry_number=numbers.get(place.entry_id, 0),
            )
        )
    return found


def numbers_of(league: League) -> dict[int, int]:
    return entry_numbers(league.entries.values_list("pk", flat=True))


def history_of(entry: Entry) -> History:
    return histories(entry.league, Entry.objects.filter(pk=entry.pk))[entry.pk]


def cut_earlier(stage: Stage) -> set[int]:
    """The entries that an earlier stage's `take` left out, and that have not played since."""
    plans = [each.plan for each in stage.league.stages.all() if each.number < stage.number]
    places = Place.objects.filter(stage__league=stage.league).exclude(seed=None)
    return left_behind(plans, places.values_list("stage__number", "entry"))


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
