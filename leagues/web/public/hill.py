"""A hill's history: a list of its repeats, and a picture of who rose and fell."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League
from leagues.seasons.selectors.hill import Told, hill_now, repeats_of, told
from leagues.seasons.selectors.leagues import get_league
from leagues.web.pages import page, paged

_ON_A_PAGE, _AT_A_GLANCE = 25, 10
_PLACES_DRAWN = 10


@dataclass(frozen=True)
class Line:
    """One stay on the hill, in percentages. One that `falls` ends at the foot."""

    entry: Entry
    points: list[tuple[int, int]]
    arrives: bool
    falls: bool


@dataclass(frozen=True)
class Picture:
    """It has a row for each of the best places, and one below them for those who fall."""

    lines: list[Line]
    rows: int
    names: list[Entry]
    first: Told
    last: Told


def picture_of(repeats: Sequence[Told]) -> Picture | None:
    """`repeats` are newest first. One alone makes no line."""
    if len(repeats) < 2:
        return None
    places = min(max(len(repeat.holders) for repeat in repeats), _PLACES_DRAWN)
    stays: defaultdict[tuple[Entry, int], list[tuple[int, int]]] = defaultdict(list)
    falls, arrivals = dict[tuple[Entry, int], int](), set()
    for column, repeat in enumerate(reversed(repeats)):
        x = 100 * column // (len(repeats) - 1)
        # A stay is told from the entry's others by the column before it began.
        for place, holder in enumerate(repeat.holders):
            y = (100 * min(place, places) + 50) // (places + 1)
            stays[holder.entry, column - holder.age].append((x, y))
            arrivals |= {(holder.entry, column - 1)} if holder.age == 1 else set()
        falls |= {(fall.entry, column - 1 - fall.age): x for fall in repeat.knockouts}
    foot = (100 * places + 50) // (places + 1)
    lines = [
        Line(
            stay[0],
            points + ([(falls[stay], foot)] if stay in falls else []),
            stay in arrivals,
            stay in falls,
        )
        for stay, points in stays.items()
        if any(y < foot for _x, y in points)
    ]
    names = [holder.entry for holder in repeats[0].holders[:places]]
    return Picture(lines, places + 1, names, repeats[-1], repeats[0])


def hill_at_a_glance(league: League) -> dict[str, Any]:
    """What `hill.html` needs on the league's own page."""
    repeats = told(league, list(repeats_of(league)[:_AT_A_GLANCE]))
    return {"hill": hill_now(league), "picture": picture_of(repeats), "repeats": repeats[:3]}


@page("GET")
def history(request: HttpRequest, slug: str) -> HttpResponse:
    league = get_league(Actor.of(request), slug)
    shown = paged(request, repeats_of(league), _ON_A_PAGE)
    repeats = told(league, list(shown))
    context = {"league": league, "page": shown, "repeats": repeats, "picture": picture_of(repeats)}
    return render(request, "web/public/hill_history.html", context)
