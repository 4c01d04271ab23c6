"""A series' seasons, its champions and its all-time table, from the seasons that the reader may see."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Max

from leagues.matches.selectors.achievements import RECORD_TOTALS
from leagues.players.actors import Actor
from leagues.seasons.models import Entry, League, Standing
from leagues.seasons.selectors.leagues import visible_leagues
from leagues.seasons.selectors.series import in_the_series


@dataclass(frozen=True)
class AllTimeRow:
    """One character, which is known from season to season by its name. `entry` is its latest."""

    rank: int
    entry: Entry
    seasons: int
    titles: int
    wins: int
    draws: int
    losses: int


def seasons_of(actor: Actor, league: League) -> list[League]:
    """Oldest first."""
    return list(visible_leagues(actor).filter(in_the_series(league)).order_by("pk"))


def hall_of_fame(seasons: list[League]) -> list[Entry]:
    """Each champion, newest first."""
    crowned = [each["id"] for season in seasons for each in season.champions]
    return list(
        Entry.objects.filter(pk__in=crowned).select_related("league", "owner").order_by("-league", "pk")
    )


class AllTimeTable:
    """By titles, then wins, then draws. A slice of it loads only its own entries."""

    def __init__(self, seasons: list[League]) -> None:
        titles = Counter(entry.name_key for entry in hall_of_fame(seasons))
        by_name = Standing.objects.filter(stage__league__in=seasons).values_list("place__entry__name_key")
        totals = by_name.annotate(
            latest=Max("place__entry"), seasons=Count("stage__league", distinct=True), **RECORD_TOTALS
        )
        rows = [(latest, count, titles[name], *record) for name, latest, count, *record in totals]
        rows.sort(key=lambda row: ([-figure for figure in row[2:5]], row[0]))
        ranks: dict[object, int] = {}
        self._rows = [(ranks.setdefault(row[2:5], position), *row) for position, row in enumerate(rows, 1)]

    def __len__(self) -> int:
        return len(self._rows)

    def __getitem__(self, part: slice) -> list[AllTimeRow]:
        rows = self._rows[part]
        entries = Entry.objects.select_related("league", "owner").in_bulk([row[1] for row in rows])
        return [AllTimeRow(rank, entries[latest], *figures) for rank, latest, *figures in rows]
